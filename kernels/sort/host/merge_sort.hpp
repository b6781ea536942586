// A merge sort for one CPU core, with no branch that depends on the keys.
#pragma once

#include <hipjit/kernels/block/merge.hpp>
#include <hipjit/kernels/sort/records.hpp>

namespace hipjit::kernels::sort {

/// The keys and values in one place.
template <class Keys, class Values>
struct View {
  Keys keys;
  Values values;

  template <class Target>
  HIPJIT_INLINE void move(Index from, const Target& target, Index to) const {
    target.keys.store(to, keys.load(from));
    if constexpr (!is_none<Values>) target.values.store(to, values.load(from));
  }

  template <class Target>
  HIPJIT_INLINE void copy(Index begin, Index end, const Target& target, Index to) const {
    for (Index i = begin; i < end; ++i) move(i, target, to + (i - begin));
  }
};

template <class Keys, class Values>
HIPJIT_INLINE View<Keys, Values> view_of(const Keys& keys, const Values& values) {
  return {keys, values};
}

/// Calls `use(source, target)`: the scratch memory and the output, or the other way round.
template <class Data, class Use>
HIPJIT_INLINE void across(const Data& data, bool from_scratch, const Use& use) {
  const auto views = [&] {
    if constexpr (Data::has_values) {
      return make_pair(view_of(data.keys.scratch, data.values.scratch),
                       view_of(data.keys.output, data.values.output));
    } else {
      return make_pair(view_of(data.keys.scratch, None{}), view_of(data.keys.output, None{}));
    }
  }();
  if constexpr (meta::same<decltype(views.first), decltype(views.second)>) {
    const auto source = from_scratch ? views.first : views.second;
    const auto target = from_scratch ? views.second : views.first;
    use(source, target);
  } else if (from_scratch) {
    use(views.first, views.second);
  } else {
    use(views.second, views.first);
  }
}

template <class Data>
HIPJIT_INLINE void copy_across(const Data& data, Index begin, Index end, bool from_scratch) {
  across(data, from_scratch,
         [&](const auto& source, const auto& target) { source.copy(begin, end, target, begin); });
}

/// Takes the first of what is left of two runs, neither of them empty.
template <class Source, class Target, class Order>
HIPJIT_INLINE void take_front(const Source& source, const Target& target, const Order& order,
                              MergeTask& left) {
  const Index takes_b = mask_of(order(source.keys.load(left.b), source.keys.load(left.a)));
  source.move(left.a + ((left.b - left.a) & takes_b), target, left.target++);
  left.a += 1 + takes_b;
  left.b -= takes_b;
}

/// Two merges at once, since each step waits for the one before it. Neither run is shorter than
/// `steps`. What is left belongs from `left.target` up to `back`.
template <class Source, class Target, class Order>
HIPJIT_INLINE void take_from_both_ends(const Source& source, const Target& target,
                                       const Order& order, Index steps, MergeTask& left,
                                       Index& back) {
#pragma unroll 1
  for (Index step = 0; step < steps; ++step) {
    take_front(source, target, order, left);
    const Index takes_a =
        mask_of(order(source.keys.load(left.b_end - 1), source.keys.load(left.a_end - 1)));
    source.move(left.b_end - 1 + ((left.a_end - left.b_end) & takes_a), target, --back);
    left.a_end += takes_a;
    left.b_end -= 1 + takes_a;
  }
}

/// Until one run is used up. Returns false if the ends passed each other, which takes an
/// inconsistent comparator.
template <class Source, class Target, class Order>
HIPJIT_INLINE bool merge_inwards(const Source& source, const Target& target, const Order& order,
                                 MergeTask& left) {
  Index back = left.target + (left.a_end - left.a) + (left.b_end - left.b);
  for (;;) {
    const Index steps = lesser(left.a_end - left.a, left.b_end - left.b);
    if (steps <= 0) return steps == 0;
    take_from_both_ends(source, target, order, steps, left, back);
  }
}

template <class Data>
HIPJIT_INLINE void merge(const Data& data, const MergeTask& task) {
  const auto order = data.order;
  across(data, task.from_scratch, [&](const auto& source, const auto& target) {
    MergeTask left = task;
    const bool is_in_order = lesser(task.a_end - task.a, task.b_end - task.b) >= 16 &&
                             !order(source.keys.load(task.b), source.keys.load(task.a_end - 1));
    if (!is_in_order && !merge_inwards(source, target, order, left)) {
      left = task;
      while (left.a < left.a_end && left.b < left.b_end) take_front(source, target, order, left);
    }
    source.copy(left.a, left.a_end, target, left.target);
    source.copy(left.b, left.b_end, target, left.target + (left.a_end - left.a));
  });
}

/// The same for runs of the same length, or with B longer by one, which need no test for their
/// ends. Returns false if it leaves the merge to the function above.
template <class Data>
HIPJIT_INLINE bool merge_halves(const Data& data, Index begin, Index middle, Index end,
                                bool from_scratch) {
  if (end - begin > 32) return false;
  const auto order = data.order;
  MergeTask left = {begin, middle, middle, end, begin, from_scratch};
  across(data, from_scratch, [&](const auto& source, const auto& target) {
    take_from_both_ends(source, target, order, middle - begin, left, end);
    // An odd item is left over. Whichever run it is in, that one's cursors have not met.
    if (left.target < end)
      source.move(left.b + ((left.a - left.b) & mask_of(left.a < left.a_end)), target, left.target);
  });
  return (left.a <= left.a_end) & (left.b <= left.b_end);
}

/// Items start in the scratch memory or the output, and end in either; both get overwritten.
struct Trip {
  bool from_scratch;
  bool to_scratch;
};

inline constexpr int k_shortest_run = 4;

/// Odd-even transposition of at most k_shortest_run items' numbers; then each item moves once.
template <class Data>
HIPJIT_INLINE void sort_few(const Data& data, Index begin, int count, Trip trip) {
  using Value = meta::If<Data::has_values, typename Data::Value, char>;
  typename Data::Key keys[k_shortest_run];
  Value values[k_shortest_run] = {};
  const Place from = trip.from_scratch ? Place::scratch : Place::output;
  data.keys.template load<1>(from, 0, begin, 0, count, keys);
  if constexpr (Data::has_values) data.values.template load<1>(from, 0, begin, 0, count, values);
  Index numbers[k_shortest_run] = {0, 1, 2, 3};
#pragma unroll
  for (int sweep = 0; sweep < k_shortest_run; ++sweep) {
#pragma unroll
    for (int i = 1 + sweep % 2; i < k_shortest_run; i += 2) {
      const Index swaps =
          mask_of(data.order(keys[numbers[i]], keys[numbers[i - 1]])) & mask_of(i < count);
      const Index difference = (numbers[i] ^ numbers[i - 1]) & swaps;
      numbers[i - 1] ^= difference;
      numbers[i] ^= difference;
    }
  }
  data.write(trip.to_scratch ? Place::scratch : Place::output, begin,
             [&](const auto& key_target, const auto& value_target) {
#pragma unroll
               for (int i = 0; i < k_shortest_run; ++i) {
                 const int slot = lesser(i, count - 1);
                 key_target.store(slot, keys[numbers[slot]]);
                 if constexpr (Data::has_values) value_target.store(slot, values[numbers[slot]]);
               }
             });
}

/// begin < end. Depth first, so that most merges find their runs in the cache.
template <class Data>
__device__ void merge_sort(const Data& data, Index begin, Index end, Trip trip) {
  if (end - begin <= k_shortest_run)
    return sort_few(data, begin, static_cast<int>(end - begin), trip);
  const Index middle = begin + (end - begin) / 2;
  merge_sort(data, begin, middle, {trip.from_scratch, !trip.to_scratch});
  merge_sort(data, middle, end, {trip.from_scratch, !trip.to_scratch});
  if (!merge_halves(data, begin, middle, end, !trip.to_scratch)) {
    merge(data, {begin, middle, middle, end, begin, !trip.to_scratch});
  }
}

}  // namespace hipjit::kernels::sort
