// Items that are of one of two types, for algorithms that would otherwise need a type that holds
// both. There may be none: no 32 bits hold every int and every unsigned.
#pragma once

#include <hipjit/kernels/operands/adaptors.hpp>

namespace hipjit::kernels {

/// Makes a tuple of an A, a B, and whether the B is the item.
template <class A, class B, bool is_b>
struct ToEither {
  HIPJIT_INLINE tuple<A, B, bool> operator()(const meta::If<is_b, B, A>& item) const {
    tuple<A, B, bool> either{};
    get<is_b ? 1 : 0>(either) = item;
    get<2>(either) = is_b;
    return either;
  }
};

/// A merge asks only whether an item of its second range goes before one of its first. It ignores
/// the answer for any other two, which the comparator is spared.
template <class Less>
struct CompareEither {
  Less less;

  template <class Either>
  HIPJIT_INLINE bool operator()(const Either& b, const Either& a) const {
    return get<2>(b) && !get<2>(a) && sorts_before(less, get<1>(b), get<0>(a));
  }
};

/// Completes an output whose `Self::store_one` takes one item at a time.
template <class Self>
struct OneByOne {
  template <class From>
  HIPJIT_INLINE void store(Index index, const From& value) const {
    static_cast<const Self*>(this)->store_one(index, value);
  }
  template <int run, bool backward, class From, int size>
  HIPJIT_INLINE void store(const Share<run, backward>& share, const From (&items)[size]) const {
#pragma unroll
    for (int slot = 0; slot < size; ++slot) {
      if (share.holds(slot)) store(share.index(slot), items[slot]);
    }
  }
};

template <class Output>
struct EitherOutput : OneByOne<EitherOutput<Output>> {
  Output output;

  template <class Either>
  HIPJIT_INLINE void store_one(Index index, const Either& either) const {
    if (get<2>(either)) {
      output.store(index, get<1>(either));
    } else {
      output.store(index, get<0>(either));
    }
  }
};

/// Takes pairs of an item and a flag, and stores `replacement` where the flag is set.
template <class Output, class T>
struct ReplacingOutput : OneByOne<ReplacingOutput<Output, T>> {
  Output output;
  T replacement;

  template <class Flagged>
  HIPJIT_INLINE void store_one(Index index, const Flagged& flagged) const {
    if constexpr (meta::is_arithmetic<T> &&
                  meta::is_arithmetic<meta::Plain<decltype(get<0>(flagged))>>) {
      // Numbers meet in their common type, as Thrust's do.
      output.store(index, get<1>(flagged) ? replacement : get<0>(flagged));
    } else if (get<1>(flagged)) {
      output.store(index, replacement);
    } else {
      output.store(index, get<0>(flagged));
    }
  }
};

template <class A, class B>
HIPJIT_INLINE auto make_first_of_either(const A& a, const B&) {
  return make_transform(a, ToEither<typename A::Value, typename B::Value, false>{});
}
template <class A, class B>
HIPJIT_INLINE auto make_second_of_either(const A&, const B& b) {
  return make_transform(b, ToEither<typename A::Value, typename B::Value, true>{});
}
template <class Less>
HIPJIT_INLINE CompareEither<Less> make_compare_either(const Less& less) {
  return {less};
}
template <class Output>
HIPJIT_INLINE EitherOutput<Output> make_either_output(const Output& output) {
  return {{}, output};
}
template <class Output, class T>
HIPJIT_INLINE auto make_replacing_output(const Output& output, const T& replacement) {
  return ReplacingOutput<Output, T>{{}, output, replacement};
}

}  // namespace hipjit::kernels
