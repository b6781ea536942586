// The keys and values of a sort, in the three places where they can lie.
#pragma once

#include <hipjit/kernels/operands/iterators.hpp>
#include <hipjit/kernels/platform/sorting.hpp>
#include <hipjit/kernels/sort/order.hpp>
#include <hipjit/kernels/sort/work.hpp>

namespace hipjit::kernels::sort {

/// As the input of an argsort's values: how far each item lies from `origin`, its segment's start.
struct Positions {
  Index origin = 0;
  HIPJIT_INLINE Index load(Index index) const { return index - origin; }
};

template <class T>
HIPJIT_INLINE Pointer<T> unified(const Pointer<const T>& pointer) {
  return {const_cast<T*>(pointer.address)};
}
template <class Iterator>
HIPJIT_INLINE const Iterator& unified(const Iterator& iterator) {
  return iterator;
}

/// Stays a pointer, so that the compiler still knows which memory it points to.
template <class T>
HIPJIT_INLINE Pointer<T> either(bool first, Pointer<T> a, Pointer<T> b) {
  return {first ? a.address : b.address};
}
template <class A, class B>
HIPJIT_INLINE pair<A, B> either(bool first, const pair<A, B>& a, const pair<A, B>& b) {
  return {either(first, a.first, b.first), either(first, a.second, b.second)};
}

/// An iterator from some item on. Offsets from a pointer then need no 64-bit arithmetic.
template <class Iterator>
struct Advanced {
  const Iterator& iterator;
  Index begin;

  HIPJIT_INLINE auto load(Index offset) const { return iterator.load(begin + offset); }
  template <class T>
  HIPJIT_INLINE void store(Index offset, const T& item) const {
    iterator.store(begin + offset, item);
  }
};

template <class Iterator>
HIPJIT_INLINE auto advanced(const Iterator& iterator, Index begin) {
  if constexpr (is_pointer<Iterator>) {
    return Iterator{opaque_address(iterator.address + begin)};
  } else {
    return Advanced<Iterator>{iterator, begin};
  }
}

/// Calls `use` with the iterator chosen. Where both are of one type its code is generated once.
template <class A, class B, class Use>
HIPJIT_INLINE void with_either(bool first, const A& a, const B& b, const Use& use) {
  if constexpr (meta::same<A, B>) {
    use(either(first, a, b));
  } else if (first) {
    use(a);
  } else {
    use(b);
  }
}

/// The keys, or the values. Input is None for a sort in place. Output may be Discard if no item
/// is ever read back from it.
template <class T, class Input, class Output>
struct Column {
  using Value = T;
  static constexpr bool is_positions = meta::same<Input, Positions>;

  Input input;
  Output output;
  Pointer<T> scratch;

  /// Calls `use` with an iterator that loads from `place`. The segment starts at `origin`.
  template <class Use>
  HIPJIT_INLINE void read(Place place, Index origin, const Use& use) const {
    const auto readable_output = [&] {
      if constexpr (meta::same<Output, Discard>) {
        return scratch;
      } else {
        return output;
      }
    }();
    if constexpr (is_positions) {
      if (place == Place::input) return use(Input{origin});
    } else if constexpr (!is_none<Input>) {
      if constexpr (is_pointer<Input> && meta::same<meta::Plain<decltype(unified(input))>,
                                                    meta::Plain<decltype(readable_output)>>) {
        return with_either(place == Place::scratch, scratch,
                           either(place == Place::input, unified(input), readable_output), use);
      } else if (place == Place::input) {
        return use(input);
      }
    }
    with_either(place == Place::scratch, scratch, readable_output, use);
  }

  template <class Use>
  HIPJIT_INLINE void write(Place place, const Use& use) const {
    with_either(place == Place::scratch, scratch, output, use);
  }

  /// Loads items `stride` apart from `first` on. Slots at or beyond `count` get the last item.
  template <int stride, int items>
  HIPJIT_INLINE void load(Place place, Index origin, Index begin, int first, int count,
                          T (&loaded)[items]) const {
    read(place, origin, [&](const auto& whole) {
      const auto source = advanced(whole, begin);
#pragma unroll
      for (int i = 0; i < items; ++i)
        loaded[i] = static_cast<T>(source.load(lesser<unsigned>(first + i * stride, count - 1)));
    });
  }

  /// One thread asks for items that some block will soon load.
  HIPJIT_INLINE void prefetch(Place place, Index begin, int count) const {
    read(place, 0, [&](const auto& source) {
      if constexpr (is_pointer<meta::Plain<decltype(source)>>)
        prefetch_bytes(source.address + begin, count * sizeof(T));
    });
  }

  HIPJIT_INLINE void move(Place from, Index from_index, Place to, Index to_index) const {
    T item;
    read(from, 0, [&](const auto& source) { item = static_cast<T>(source.load(from_index)); });
    write(to, [&](const auto& target) { target.store(to_index, item); });
  }

  /// The whole block copies `count` items from the scratch memory.
  template <int threads>
  HIPJIT_INLINE void copy_to_output(Index begin, int count) const {
    constexpr int batch = sizeof(T) <= 8 ? 8 : 1;
#pragma unroll 1
    for (int first = thread_id(); first < count; first += threads * batch) {
      T items[batch];
      load<threads>(Place::scratch, 0, begin, first, count, items);
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (first + i * threads < count) output.store(begin + first + i * threads, items[i]);
      }
    }
  }
};

/// The values of a sort that has none.
struct NoColumn {
  using Value = None;
  static constexpr bool is_positions = false;
};

template <class KeyColumn, class ValueColumn, class KeyOrder>
struct Records {
  using Key = typename KeyColumn::Value;
  using Value = typename ValueColumn::Value;
  using Order = KeyOrder;
  using Prefix = typename Order::Prefix;

  static constexpr bool has_values = !is_none<Value>;
  static constexpr bool counts_positions = ValueColumn::is_positions;
  /// Whether the order of equivalent items can be seen in the result.
  static constexpr bool needs_stability = has_values || !Order::hides_ties;

  KeyColumn keys;
  ValueColumn values;
  Order order;

  /// Calls `use` with the iterators that store keys and values at `place`.
  template <class Use>
  HIPJIT_INLINE void write(Place place, const Use& use) const {
    if constexpr (has_values) {
      with_either(place == Place::scratch, make_pair(keys.scratch, values.scratch),
                  make_pair(keys.output, values.output),
                  [&](const auto& both) { use(both.first, both.second); });
    } else {
      keys.write(place, [&](const auto& target) { use(target, None{}); });
    }
  }

  HIPJIT_INLINE void prefetch(Place place, Index begin, int count) const {
    keys.prefetch(place, begin, count);
    if constexpr (has_values) values.prefetch(place, begin, count);
  }

  HIPJIT_INLINE void move(Place from, Index from_index, Place to, Index to_index) const {
    keys.move(from, from_index, to, to_index);
    if constexpr (has_values) values.move(from, from_index, to, to_index);
  }

  template <int threads>
  HIPJIT_INLINE void copy_to_output(Index begin, int count) const {
    keys.template copy_to_output<threads>(begin, count);
    if constexpr (has_values) values.template copy_to_output<threads>(begin, count);
  }
};

/// Room in shared memory for `count` values, or for next to nothing if they are not `needed`.
template <class T, int count, bool needed = !is_none<T>>
using Staged = Uninitialized<T, needed ? count : 1>;

}  // namespace hipjit::kernels::sort

namespace hipjit::kernels {

// Generated code builds a sort's operands with these.
HIPJIT_INLINE sort::Positions make_positions() { return {}; }

template <class Input, class Output, class T>
HIPJIT_INLINE sort::Column<T, Input, Output> make_column(const Input& input, const Output& output,
                                                         T* scratch) {
  return {input, output, {scratch}};
}

template <class Keys, class Values, class Compare, class Items>
HIPJIT_INLINE auto make_records(const Keys& keys, const Values& values, const Compare& compare,
                                const Items& items) {
  const auto order = sort::make_order<typename Keys::Value>(compare, items);
  using Order = meta::Plain<decltype(order)>;
  if constexpr (is_none<Values>) {
    return sort::Records<Keys, sort::NoColumn, Order>{keys, {}, order};
  } else {
    return sort::Records<Keys, Values, Order>{keys, values, order};
  }
}

}  // namespace hipjit::kernels
