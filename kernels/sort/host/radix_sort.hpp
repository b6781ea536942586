// A radix sort for one CPU core. It splits by leading digits until a bucket fits the cache, sorts
// that from the least significant of the digits that can matter, and then settles any ties.
#pragma once

#include <hipjit/kernels/sort/host/merge_sort.hpp>

namespace hipjit::kernels::sort {

template <class Config, class Data>
struct RadixSort {
  using Prefix = typename Data::Prefix;

  static constexpr int k_widest_digit = 11;
  static constexpr Index k_fewest = 64;
  static constexpr Index k_cached =
      Config::cached_bytes /
      (sizeof(typename Data::Key) + (Data::has_values ? sizeof(typename Data::Value) : 0));
  /// Bounds the stack, also for a key that changes from one call to the next.
  static constexpr int k_deepest = 6;

  using Ends = Index[1 << k_widest_digit];

  /// Some bits of a prefix's distance from the least.
  struct Digit {
    Prefix low;
    int shift;
    int width;
  };

  const Data& data;

  __device__ void sort(Index begin, Index end, Trip trip, int depth = 0) const {
    if (end - begin < k_fewest || depth == k_deepest) return merge_sort(data, begin, end, trip);
    const pair<Prefix, Prefix> range = range_of(begin, end, trip.from_scratch);
    const int width = highest_bit(range.second - range.first) + 1;
    if (width == 0 && !Data::Order::prefix_decides) return merge_sort(data, begin, end, trip);
    if (end - begin > k_cached && width > k_widest_digit)
      return split(begin, end, trip, range.first, width, depth);

    // With this many leading bits, few items of an even distribution still tie.
    const int size_bits = highest_bit(static_cast<unsigned long>(end - begin));
    const int widest = lesser(size_bits + 1, k_widest_digit);
    const int passes = divide_up(lesser(width, size_bits + 7), widest);
    const int sorted_width = lesser(width, passes * widest);
    const int ignored = width - sorted_width;
    for (int pass = 0, shift = ignored; pass < passes; ++pass) {
      const int digit_width = (width - shift) / (passes - pass);
      if (!distribute_only(begin, end, trip.from_scratch, {range.first, shift, digit_width})) {
        return merge_sort(data, begin, end, trip);
      }
      shift += digit_width;
      trip.from_scratch = !trip.from_scratch;
    }
    if (trip.from_scratch != trip.to_scratch) copy_across(data, begin, end, trip.from_scratch);
    if (ignored > 0 || !Data::Order::prefix_decides)
      sort_ties(begin, end, trip.to_scratch, {range.first, ignored, 0}, depth);
  }

 private:
  HIPJIT_INLINE pair<Prefix, Prefix> range_of(Index begin, Index end, bool in_scratch) const {
    Prefix low = ~Prefix{0};
    Prefix high = 0;
    across(data, in_scratch, [&](const auto& source, const auto& /*target*/) {
      for (Index i = begin; i < end; ++i) {
        const Prefix prefix = data.order.prefix(source.keys.load(i));
        low = lesser(low, prefix);
        high = greater_of(high, prefix);
      }
    });
    return {low, high};
  }

  __device__ __attribute__((noinline)) void split(Index begin, Index end, Trip trip, Prefix low,
                                                  int width, int depth) const {
    const int wanted = highest_bit(static_cast<unsigned long>((end - begin) / k_cached)) + 3;
    const int digit_width = lesser(greater_of(wanted, 6), k_widest_digit - 1);
    Ends ends;
    if (!distribute(begin, end, trip.from_scratch, {low, width - digit_width, digit_width}, ends)) {
      return merge_sort(data, begin, end, trip);
    }
    for (int bucket = 0; bucket < 1 << digit_width; begin = ends[bucket++]) {
      if (begin < ends[bucket])
        sort(begin, ends[bucket], {!trip.from_scratch, trip.to_scratch}, depth + 1);
    }
  }

  __device__ __attribute__((noinline)) bool distribute_only(Index begin, Index end,
                                                            bool from_scratch, Digit digit) const {
    Ends ends;
    return distribute(begin, end, from_scratch, digit, ends);
  }

  /// One stable pass to the other place. If an item's digit differs between counting and moving,
  /// it returns false, and the source is intact.
  __device__ __attribute__((noinline)) bool distribute(Index begin, Index end, bool from_scratch,
                                                       Digit digit, Ends& __restrict ends) const {
    const int buckets = 1 << digit.width;
    const auto order = data.order;
    Ends next;
    for (int bucket = 0; bucket < buckets; ++bucket) next[bucket] = 0;
    across(data, from_scratch, [&](const auto& source, const auto& target) {
      const auto bucket_of = [&](Index i) {
        return ((order.prefix(source.keys.load(i)) - digit.low) >> digit.shift) & (buckets - 1);
      };
#pragma unroll 2
      for (Index i = begin; i < end; ++i) ++next[bucket_of(i)];
      for (Index bucket = 0, start = begin; bucket < buckets; start = ends[bucket++]) {
        ends[bucket] = start + next[bucket];
        next[bucket] = start;
      }
#pragma unroll 2
      for (Index i = begin; i < end; ++i)
        source.move(i, target, lesser(next[bucket_of(i)]++, end - 1));
    });
    bool agrees = true;
    for (int bucket = 0; bucket < buckets; ++bucket) agrees &= next[bucket] == ends[bucket];
    return agrees;
  }

  HIPJIT_INLINE void sort_ties(Index begin, Index end, bool in_scratch, Digit digit,
                               int depth) const {
    across(data, in_scratch, [&](const auto& source, const auto& /*target*/) {
      const auto leading = [&](Index i) {
        return (data.order.prefix(source.keys.load(i)) - digit.low) >> digit.shift;
      };
      while (begin < end) {
        const Prefix first = leading(begin);
        Index next = begin + 1;
        while (next < end && leading(next) == first) ++next;
        if (next - begin > 1) sort(begin, next, {in_scratch, in_scratch}, depth + 1);
        begin = next;
      }
    });
  }
};

}  // namespace hipjit::kernels::sort
