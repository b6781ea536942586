// Iterators that reach the items of a strided tensor. lib/algorithms/tensors builds them.
//
// An item's offset is found from its row-major position: each inner axis divides the position by
// its extent, keeps the remainder as its coordinate, and leaves the quotient to the outer axes.
#pragma once

#include <hipjit/kernels/operands/iterators.hpp>

namespace hipjit::kernels {

/// For positions below 2^31. GPUs have no instruction that divides, and CPUs only a slow one.
struct ShortDivisor {
  unsigned value;
  unsigned multiplier;
  int shift;

  HIPJIT_INLINE unsigned quotient(Index position) const {
    const unsigned long product = 1UL * static_cast<unsigned>(position) * multiplier;
    return static_cast<unsigned>(product >> shift);
  }
};

struct LongDivisor {
  Index value;

  HIPJIT_INLINE Index quotient(Index position) const { return position / value; }
};

struct OutermostAxis : Computed<OutermostAxis, Index> {
  Index stride;

  HIPJIT_INLINE Index at(Index position) const { return position * stride; }
};

template <class Outer, class Divisor>
struct InnerAxis : Computed<InnerAxis<Outer, Divisor>, Index> {
  Outer outer;
  Divisor extent;
  Index stride;

  HIPJIT_INLINE Index at(Index position) const {
    const auto quotient = extent.quotient(position);
    const auto coordinate = static_cast<decltype(quotient)>(position) - quotient * extent.value;
    return outer.at(quotient) + coordinate * stride;
  }
};

/// Item i is start + i * step, rounded once.
template <class T>
struct Progression : Computed<Progression<T>, T> {
  T start;
  T step;

  HIPJIT_INLINE T at(Index position) const {
    if constexpr (meta::is_float<T>) {
      return static_cast<T>(static_cast<double>(start) + position * static_cast<double>(step));
    } else {
      return static_cast<T>(start + static_cast<T>(position) * step);
    }
  }
};

/// Item i is base[starts[i] + indices[i] * stride], where a negative index counts from `extent`.
/// One that is out of range loads a zero and stores nothing.
template <class Base, class Starts, class Indices>
struct AlongAxis : Computed<AlongAxis<Base, Starts, Indices>, typename Base::Value> {
  using Value = typename Base::Value;

  Base base;
  Starts starts;
  Indices indices;
  Index extent;
  Index stride;

  HIPJIT_INLINE Value at(Index position) const {
    const Index index = index_at(position);
    return index < 0 ? Value{} : base.load(starts.load(position) + index * stride);
  }
  template <class From>
  HIPJIT_INLINE void store(Index position, const From& value) const {
    const Index index = index_at(position);
    if (index >= 0) base.store(starts.load(position) + index * stride, value);
  }
  template <int run, class From, int size>
  HIPJIT_INLINE void store(const Share<run>& share, const From (&items)[size]) const {
#pragma unroll
    for (int slot = 0; slot < size; ++slot) {
      if (share.holds(slot)) store(share.index(slot), items[slot]);
    }
  }

 private:
  /// Negative if it is out of range.
  HIPJIT_INLINE Index index_at(Index position) const {
    const auto given = indices.load(position);
    if constexpr (meta::is_integer<decltype(+given)>) {
      const auto index = static_cast<Index>(given);
      if (given < 0) return index == given ? index + extent : -1;
      return index == given && index < extent ? index : -1;
    } else {
      const auto index = static_cast<double>(given);
      if (!(index >= -extent && index < extent)) return -1;
      return static_cast<Index>(index < 0 ? index + extent : index);
    }
  }
};

/// An output with room for `room` items, which leaves out those that are stored beyond.
template <class Base>
struct Bounded {
  Base base;
  Index room;

  template <class From>
  HIPJIT_INLINE void store(Index index, const From& value) const {
    if (index < room) base.store(index, value);
  }
  template <int run, class From, int size>
  HIPJIT_INLINE void store(Share<run> share, const From (&items)[size]) const {
    if (share.base >= room) return;
    share.count = static_cast<int>(lesser<Index>(share.count, room - share.base));
    base.store(share, items);
  }
};

/// An output for row-major positions, which stores one coordinate of each and hands the position
/// on to the outputs of the other axes.
template <class Base, class Coordinate, class Others>
struct Coordinates {
  Base base;
  Coordinate coordinate;
  Others others;

  HIPJIT_INLINE void store(Index index, Index position) const {
    base.store(index, coordinate.load(position));
    others.store(index, position);
  }
  template <int run, class From, int size>
  HIPJIT_INLINE void store(const Share<run>& share, const From (&positions)[size]) const {
#pragma unroll
    for (int slot = 0; slot < size; ++slot) {
      if (share.holds(slot)) store(share.index(slot), positions[slot]);
    }
  }
};

HIPJIT_INLINE ShortDivisor make_short_divisor(unsigned value, unsigned multiplier, int shift) {
  return {value, multiplier, shift};
}
HIPJIT_INLINE LongDivisor make_long_divisor(Index value) { return {value}; }
HIPJIT_INLINE OutermostAxis make_outermost_axis(Index stride) { return {{}, stride}; }
template <class Outer, class Divisor>
HIPJIT_INLINE InnerAxis<Outer, Divisor> make_inner_axis(const Outer& outer, const Divisor& extent,
                                                        Index stride) {
  return {{}, outer, extent, stride};
}
template <class T>
HIPJIT_INLINE Progression<T> make_progression(const T& start, const T& step) {
  return {{}, start, step};
}
template <class Base, class Starts, class Indices>
HIPJIT_INLINE auto make_along_axis(const Base& base, const Starts& starts, const Indices& indices,
                                   Index extent, Index stride) {
  return AlongAxis<Base, Starts, Indices>{{}, base, starts, indices, extent, stride};
}
template <class Base>
HIPJIT_INLINE Bounded<Base> make_bounded(const Base& base, Index room) {
  return {base, room};
}
template <class Base, class Coordinate, class Others>
HIPJIT_INLINE auto make_coordinates(const Base& base, const Coordinate& coordinate,
                                    const Others& others) {
  return Coordinates<Base, Coordinate, Others>{base, coordinate, others};
}

}  // namespace hipjit::kernels
