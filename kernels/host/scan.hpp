// The scan for CPU cores. A core reduces its tile, takes the prefix from the tile before, passes
// its own on, and then scans the tile, which is still in its cache. Tiles do not depend on the
// number of threads, so neither do the bits of a float.
#pragma once

#include <hipjit/kernels/block/look_back.hpp>
#include <hipjit/kernels/block/tile_scan.hpp>
#include <hipjit/kernels/warp/reduce.hpp>

namespace hipjit::kernels {

template <Emit emit, class Output, class T>
HIPJIT_INLINE void emit_item(const Output& output, Index index, const T& before, const T& after) {
  if constexpr (emit == Emit::steps) {
    output.step(index, before, after);
  } else {
    output.store(index, emit == Emit::inclusive ? after : before);
  }
}

/// Prefix sums of 64 bytes of numbers at a time, in a vector register.
template <class T>
struct VectorSum {
  static constexpr int lanes = 64 / sizeof(T);
  template <class Lane>
  using VectorOf = Lane __attribute__((ext_vector_type(lanes)));
  using Vector = VectorOf<T>;

  /// Moves every lane up by `distance`, and takes the first ones from `fill`.
  template <int distance, meta::Size... lane>
  static HIPJIT_INLINE Vector shifted(Vector values, Vector fill, meta::Indices<lane...>) {
    return __builtin_shufflevector(fill, values, (lanes + lane - distance)...);
  }

  template <int distance = 1>
  static HIPJIT_INLINE Vector prefix_sums(Vector values) {
    // Adding -0.0 changes no float, not even -0.0.
    values += shifted<distance>(values, Vector(static_cast<T>(-0.0)), meta::IndicesBelow<lanes>{});
    if constexpr (2 * distance < lanes) return prefix_sums<2 * distance>(values);
    return values;
  }

  template <Emit emit, class From, class To>
  static HIPJIT_INLINE void scan(const From* input, To* output, Index& at, Index last, T& running) {
    for (; at + lanes <= last; at += lanes) {
      VectorOf<From> loaded;
      copy_bytes(&loaded, input + at, sizeof(loaded));
      const Vector sums = prefix_sums(__builtin_convertvector(loaded, Vector));
      Vector results = Vector(running) + sums;
      if (emit == Emit::exclusive)
        results = shifted<1>(results, Vector(running), meta::IndicesBelow<lanes>{});
      running += sums[lanes - 1];
      const auto stored = __builtin_convertvector(results, VectorOf<To>);
      copy_bytes(output + at, &stored, sizeof(stored));
    }
  }
};

template <class T>
inline constexpr bool is_number = meta::is_arithmetic<T> && !meta::same<T, bool> && sizeof(T) <= 8;

template <class Input, class Reducer, class Output>
inline constexpr bool is_sum_of_arrays = false;
template <class From, class T, class Init, class To>
inline constexpr bool is_sum_of_arrays<Pointer<From>, Fold<T, plus<>, Init>, Pointer<To>> =
    is_number<From> && is_number<T> && is_number<To>;

/// Scans [at, last), which holds no head.
template <Emit emit, class Input, class Reducer, class Output, class T>
HIPJIT_INLINE void scan_onward(const Input& input, const Reducer& fold, const Output& output,
                               Index at, Index last, T& running) {
  if constexpr (is_sum_of_arrays<Input, Reducer, Output>) {
    VectorSum<T>::template scan<emit>(input.address, output.address, at, last, running);
  } else if constexpr (meta::is_float<T>) {
    // A float operation takes several cycles, so only one in each group waits for the last group.
    constexpr int group = 4;
    for (; at + group <= last; at += group) {
      T local[group];
      local[0] = fold.lift(input.load(at));
      for (int i = 1; i < group; ++i) local[i] = fold.append(local[i - 1], input.load(at + i));
      const T start = running;
      for (int i = 0; i < group; ++i) {
        const T before = running;
        running = fold(start, local[i]);
        emit_item<emit>(output, at + i, before, running);
      }
    }
  }
#pragma unroll sizeof(T) <= 16 ? 4 : 1
  for (; at < last; ++at) {
    const T before = running;
    running = fold.append(before, input.load(at));
    emit_item<emit>(output, at, before, running);
  }
}

/// `memory` is null if every tile starts with a head. It is left zero.
template <class Config, class Input, class Reducer, class Heads, class Output>
HIPJIT_INLINE void host_scan(const Input& input, const Reducer& fold, const Heads& heads,
                             const Output& output, Index count, int tile_length, void* memory) {
  using T = typename Reducer::Value;
  constexpr auto emit = static_cast<Emit>(Config::emit);
  auto* const counters = static_cast<ScanCounters*>(memory);
  const Index tile =
      counters ? arrive(&counters->tickets, static_cast<unsigned>(block_count())) : block_id();
  const Index first = tile * tile_length;
  const Index last = lesser(first + tile_length, count);
  Index head = first == 0 ? 0 : heads.next(first, last);
  T running{};

  if (counters) {
    const bool is_last = last == count;

    Index from = first;
    T total{};
    if (!is_last) {
      for (Index next = head; next < last; next = heads.next(next + 1, last)) from = next;
      total = sweep_thread<Sweep<1, Config::run, 1, Config::is_commutative != 0>>(input, fold, 0,
                                                                                  from, last);
    }
    Mailbox<T>* const mailboxes = counters->mailboxes<T>();
    if (!is_last && head < last) mailboxes[tile].post(fold.finish(total));
    if (tile > 0) {
      bool unused = false;
      running = mailboxes[tile - 1].await(unused);
      for (unsigned long& cell : mailboxes[tile - 1].cells) store_relaxed(&cell, 0);
    }
    if (!is_last && head == last) mailboxes[tile].post(fold(running, total));
  }

  for (Index at = first; at < last; at = head) {
    if (at == head) {
      T before = running;
      advance(fold, input.load(at), true, before, running);
      emit_item<emit>(output, at, before, running);
      head = heads.next(++at, last);
    }
    scan_onward<emit>(input, fold, output, at, head, running);
  }
}

}  // namespace hipjit::kernels
