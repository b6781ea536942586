// Prefix sums of 64 bytes of numbers at a time, in a vector register.
#pragma once

#include <hipjit/kernels/interface/scan.hpp>
#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

template <class T>
inline constexpr bool is_number = meta::is_arithmetic<T> && !meta::same<T, bool> && sizeof(T) <= 8;

template <class Reducer>
inline constexpr bool is_sum = false;
template <class T, class Init>
inline constexpr bool is_sum<Fold<T, plus<>, Init>> = is_number<T>;

template <class T>
struct VectorSum {
  static constexpr int lanes = 64 / sizeof(T);
  template <class Lane>
  using VectorOf = Lane __attribute__((ext_vector_type(lanes)));
  using Vector = VectorOf<T>;
  using Mask = decltype(Vector() == Vector());

  /// Scans whole vectors of the `count` items, and returns how many items that is.
  template <Emit emit, class From, class To>
  static HIPJIT_INLINE Index scan(const From* input, To* output, Index count, T& running) {
    Index at = 0;
    for (; at + lanes <= count; at += lanes) {
      Mask no_heads = 0;
      const Vector sums = prefix_sums(load<T>(input + at), no_heads);
      const Vector results = Vector(running) + sums;
      store(output + at, emit == Emit::exclusive ? shifted<1>(results, Vector(running)) : results);
      running += sums[lanes - 1];
    }
    return at;
  }

  /// The same in place, but from `start` again wherever a flag is set.
  template <Emit emit>
  static HIPJIT_INLINE int scan(T* items, const unsigned char* flags, int count, T start,
                                T& running) {
    int at = 0;
    for (; at + lanes <= count; at += lanes) {
      const Mask heads = load<meta::Unsigned<sizeof(T)>>(flags + at) != 0;
      const Vector own = load<T>(items + at);
      Mask closed = heads;
      const Vector sums = prefix_sums(heads ? Vector(start) + own : own, closed);
      const Vector results = closed ? sums : Vector(running) + sums;
      const Vector before = heads ? Vector(start) : shifted<1>(results, Vector(running));
      store(items + at, emit == Emit::exclusive ? before : results);
      running = results[lanes - 1];
    }
    return at;
  }

  /// Adding it changes no float, not even -0.0.
  static constexpr T nothing = static_cast<T>(-0.0);

 private:
  template <class Lane, class From>
  static HIPJIT_INLINE VectorOf<Lane> load(const From* input) {
    VectorOf<From> loaded;
    copy_bytes(&loaded, input, sizeof(loaded));
    return __builtin_convertvector(loaded, VectorOf<Lane>);
  }
  template <class To>
  static HIPJIT_INLINE void store(To* output, Vector values) {
    const auto stored = __builtin_convertvector(values, VectorOf<To>);
    copy_bytes(output, &stored, sizeof(stored));
  }

  /// Moves every lane up by `distance`, and takes the first ones from `fill`.
  template <int distance, class V, meta::Size... lane>
  static HIPJIT_INLINE V shifted(V values, V fill, meta::Indices<lane...>) {
    return __builtin_shufflevector(fill, values, (lanes + lane - distance)...);
  }
  template <int distance, class V>
  static HIPJIT_INLINE V shifted(V values, V fill) {
    return shifted<distance>(values, fill, meta::IndicesBelow<lanes>{});
  }

  /// `closed` starts as the heads, and ends as the lanes at or after one.
  template <int distance = 1>
  static HIPJIT_INLINE Vector prefix_sums(Vector values, Mask& closed) {
    values = closed ? values : values + shifted<distance>(values, Vector(nothing));
    closed |= shifted<distance>(closed, Mask(0));
    if constexpr (2 * distance < lanes) return prefix_sums<2 * distance>(values, closed);
    return values;
  }
};

}  // namespace hipjit::kernels
