// Sorts a tile in shared memory by its prefixes, in one step whatever their width.
//
// The range of the prefixes is spread over about as many bins as there are items, so an item
// shares its bin with few others, and finds its rank by looking at those alone.
#pragma once

#include <hipjit/kernels/block/scan.hpp>
#include <hipjit/kernels/sort/linear_map.hpp>
#include <hipjit/kernels/sort/tile_segments.hpp>

namespace hipjit::kernels::sort {

/// Lives in shared memory.
template <int threads, int items, class Order>
struct CountingSort {
  using Prefix = typename Order::Prefix;

  static constexpr int bin_runs = (items + 3) / 4;  ///< Of four bins each, for one thread.
  static constexpr int bin_count = threads * bin_runs * 4;
  /// With more items than this in one bin, merging is faster.
  static constexpr unsigned k_crowd = 40;

  /// First each bin's size; then where it starts, with its size in the upper half.
  Access<16> bins[threads * bin_runs];
  PrefixRange<Prefix, threads> range;
  BlockSum<unsigned, threads> sum;

  /// Ranks the items thread_id() + i * threads; slots beyond `count` repeat real items. `binned`
  /// and, if `stable`, `origins` are scratch arrays of the tile's size.
  ///
  /// Sets `failed`, which is shared and must start false, if the ranks are of no use. The caller
  /// reads it after a block barrier.
  template <bool stable, class Layout>
  HIPJIT_INLINE void rank(const Prefix (&prefixes)[items], int count, const Layout& layout, Prefix* binned, unsigned short* origins, bool& failed, int (&ranks)[items]) {
#pragma unroll
    for (int run = 0; run < bin_runs; ++run) bins[run * threads + thread_id()] = {};
    Prefix low;
    Prefix high;
    range.find(prefixes, low, high);
    if (Order::prefix_decides && low == high) {
#pragma unroll
      for (int i = 0; i < items; ++i) ranks[i] = position(i);
      return;
    }

    unsigned slots[items];
    count_items(prefixes, count, layout, low, high, slots);
    block_barrier();
    // Equal keys alone in a bin are in order however they arrived.
    const bool is_exact = !stable && !Layout::is_packed && high - low < bin_count;
    if (place_bins() > k_crowd && !is_exact) failed = true;
    block_barrier();
    if (failed) return;

#pragma unroll
    for (int i = 0; i < items; ++i) {
      const unsigned bin = bin_at(slots[i] >> 16);
      const unsigned arrival = slots[i] & 0xffff;
      ranks[i] = static_cast<int>(bin & 0xffff);
      const int slot = ranks[i] + static_cast<int>(arrival);
      const bool has_company = position(i) < count && bin >= 0x20000 && !is_exact;
      if (has_company) {
        binned[slot] = prefixes[i];
        if constexpr (stable) origins[slot] = static_cast<unsigned short>(position(i));
      }
      if (is_exact) ranks[i] = slot;
      slots[i] = has_company ? (bin & 0xffff0000) | arrival : 0;
    }
    block_barrier();

    bool is_undecided = false;
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const int start = ranks[i];
      const int own = start + static_cast<int>(slots[i] & 0xffff);
      const int last = start + static_cast<int>(slots[i] >> 16) - 1;
#pragma unroll 1
      for (int step = start; step < last; ++step) {
        const int other = step < own ? step : step + 1;
        const Prefix theirs = binned[other];
        bool goes_before = theirs < prefixes[i];
        if (theirs == prefixes[i]) {
          goes_before = stable ? origins[other] < position(i) : step < own;
          is_undecided = !Order::prefix_decides;
        }
        ranks[i] += goes_before ? 1 : 0;
      }
    }
    if (is_undecided) failed = true;
  }

 private:
  static HIPJIT_INLINE int position(int slot) { return thread_id() + slot * threads; }
  HIPJIT_INLINE unsigned& bin_at(unsigned bin) { return reinterpret_cast<unsigned*>(bins)[bin]; }

  /// Gives each item its bin, in the upper half of a word, and its number among those there.
  template <class Layout>
  HIPJIT_INLINE void count_items(const Prefix (&prefixes)[items], int count, const Layout& layout, Prefix low, Prefix high, unsigned (&slots)[items]) {
    // Each of several segments has a bin for each of its items.
    constexpr int k_fraction_bits = 14;
    int found[items];
    find_bins<Order>(make_linear_map<Order>(low, high, Layout::is_packed ? 1 << k_fraction_bits : bin_count), prefixes, found);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      slots[i] = 0;
      if (position(i) < count) {
        int bin = found[i];
        if constexpr (Layout::is_packed) {
          const Extent segment = layout.around(position(i));
          bin = segment.begin + ((bin * (segment.end - segment.begin)) >> k_fraction_bits);
        }
        slots[i] = (static_cast<unsigned>(bin) << 16) + atomicAdd(&bin_at(bin), 1U);
      }
    }
  }

  /// Returns the size of the largest of this thread's bins.
  HIPJIT_INLINE unsigned place_bins() {
    Access<16> own[bin_runs];
    unsigned total = 0;
    unsigned largest = 0;
#pragma unroll
    for (int run = 0; run < bin_runs; ++run) {
      own[run] = bins[thread_id() * bin_runs + run];
#pragma unroll
      for (const unsigned size : own[run].parts) {
        total += size;
        largest = greater_of(largest, size);
      }
    }
    unsigned start = sum.exclusive(total, total);
#pragma unroll
    for (int run = 0; run < bin_runs; ++run) {
#pragma unroll
      for (unsigned& bin : own[run].parts) {
        const unsigned size = bin;
        bin = (size << 16) + start;
        start += size;
      }
      bins[thread_id() * bin_runs + run] = own[run];
    }
    return largest;
  }
};

}  // namespace hipjit::kernels::sort
