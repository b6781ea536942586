// Sorts a tile in shared memory by its prefixes, in one step whatever their width.
//
// The range of the prefixes is spread over about as many bins as there are items, so an item
// shares its bin with few others, and finds its rank by looking at those alone.
#pragma once

#include <hipjit/kernels/sort/linear_map.hpp>
#include <hipjit/kernels/sort/tile_segments.hpp>

namespace hipjit::kernels::sort {

/// With more items than this in one bin, merging is faster.
inline constexpr unsigned k_crowd = 40;
/// Every item looks at this many entries from its bin's start on, without asking where it ends.
inline constexpr int k_glance = 4;

/// An item in its bin. As numbers, entries have the stable order of their items, except that a
/// word may be too short to tell two prefixes apart.
struct Entry {
  static constexpr unsigned k_large_bin = 1U << 16;

  /// From the top: where the bin starts (15 bits), whether a glance misses some of it (1), the
  /// leading word of the prefix (32), and where the item was in the tile (16).
  unsigned long bits;

  HIPJIT_INLINE int bin_start() const { return static_cast<int>(bits >> 49); }
  HIPJIT_INLINE bool has_large_bin() const {
    return (static_cast<unsigned>(bits >> 32) & k_large_bin) != 0;
  }
  HIPJIT_INLINE int origin() const { return static_cast<int>(bits & 0xffff); }
  HIPJIT_INLINE bool ties_with(Entry other) const { return (bits ^ other.bits) >> 16 == 0; }
};

/// The counters, which live in shared memory. count(), then place(), then fill().
template <int threads, int items, class Order>
struct Bins {
  using Prefix = typename Order::Prefix;

  static constexpr int runs = (items + 3) / 4;  ///< Of four bins each, for one thread.
  static constexpr int bin_count = threads * runs * 4;

  /// First each bin's size; then in its upper half the top 16 bits of its entries.
  Access<16> counters[threads * runs];

  /// What a thread keeps of the items thread_id() + i * threads.
  struct Share {
    unsigned words[items];
    unsigned slots[items];  ///< The bin in the upper half, and the number of arrival in the lower.
  };

  /// A block barrier must follow.
  HIPJIT_INLINE void clear() {
#pragma unroll
    for (int run = 0; run < runs; ++run) counters[run * threads + thread_id()] = {};
  }

  /// A block barrier must follow.
  template <class Layout>
  HIPJIT_INLINE void count(const Prefix (&prefixes)[items], int count, const Layout& layout,
                           Prefix low, Prefix high, Share& share) {
    // Each of several segments has a bin for each of its items.
    constexpr int k_fraction_bits = 14;
    const LinearMap map =
        make_linear_map<Order>(low, high, Layout::is_packed ? 1 << k_fraction_bits : bin_count);
    int bins[items];
    find_bins<Order>(map, prefixes, bins);
    for_each_slot<threads, items>(count, [&](int i, int position) {
      int bin = bins[i];
      if constexpr (Layout::is_packed) {
        const Extent segment = layout.around(position);
        bin = segment.begin + ((bin * (segment.end - segment.begin)) >> k_fraction_bits);
      }
      share.slots[i] = (static_cast<unsigned>(bin) << 16) + atomicAdd(&at(bin), 1U);
    });
#pragma unroll
    for (int i = 0; i < items; ++i) {
      share.words[i] = sizeof(Prefix) == 4 ? static_cast<unsigned>(prefixes[i])
                                           : leading_word(prefixes[i] - low, map.shift);
    }
  }

  /// Returns the size of the largest of this thread's bins. A block barrier must follow.
  HIPJIT_INLINE unsigned place(PrefixSum<unsigned, threads>& sum) {
    Access<16> own[runs];
    unsigned total = 0;
    unsigned largest = 0;
#pragma unroll
    for (int run = 0; run < runs; ++run) {
      own[run] = counters[thread_id() * runs + run];
#pragma unroll
      for (const unsigned size : own[run].parts) {
        total += size;
        largest = greater_of(largest, size);
      }
    }
    unsigned start = sum.before(total) << 17;
#pragma unroll
    for (int run = 0; run < runs; ++run) {
#pragma unroll
      for (unsigned& counter : own[run].parts) {
        const unsigned size = counter;
        // The size carries into the flag if it exceeds a glance.
        counter = start + size + (Entry::k_large_bin - 1 - k_glance);
        start += size << 17;
      }
      counters[thread_id() * runs + run] = own[run];
    }
    return largest;
  }

  /// `entries` has room for a glance beyond the last. A block barrier must follow.
  HIPJIT_INLINE void fill(const Share& share, int count, Entry* entries) {
    for_each_slot<threads, items>(count, [&](int i, int position) {
      const unsigned bin = at(share.slots[i] >> 16);
      const unsigned upper = (bin & 0xffff0000) | share.words[i] >> 16;
      const unsigned lower = share.words[i] << 16 | position;
      entries[(bin >> 17) + (share.slots[i] & 0xffff)] = {static_cast<unsigned long>(upper) << 32 |
                                                          lower};
    });
    if (thread_id() < k_glance) entries[count + thread_id()] = {~0UL};
  }

 private:
  HIPJIT_INLINE unsigned& at(unsigned bin) { return reinterpret_cast<unsigned*>(counters)[bin]; }
};

/// The rank of an entry among all. With `may_tie`, `is_tied` says if its word is not its own.
template <bool may_tie>
HIPJIT_INLINE int rank_of(Entry own, const Entry* entries, bool& is_tied) {
  const int start = own.bin_start();
  int rank = start;
  int ties = 0;
  const auto look_at = [&](Entry other) {
    rank += other.bits < own.bits ? 1 : 0;
    if constexpr (may_tie) ties += other.ties_with(own) ? 1 : 0;
  };
#pragma unroll
  for (int i = 0; i < k_glance; ++i) look_at(entries[start + i]);
  if (own.has_large_bin()) {
#pragma unroll 1
    for (int i = start + k_glance; entries[i].bin_start() == start; ++i) look_at(entries[i]);
  }
  is_tied = ties > 1;
  return rank;
}

/// The same for an entry that is tied. `goes_before(origin)` compares the items themselves.
template <class GoesBefore>
HIPJIT_INLINE int rank_of_tied(Entry own, const Entry* entries, const GoesBefore& goes_before) {
  const int start = own.bin_start();
  int rank = start;
#pragma unroll 1
  for (int i = start; entries[i].bin_start() == start; ++i) {
    const Entry other = entries[i];
    const bool needs_items = other.ties_with(own) && other.bits != own.bits;
    rank += (needs_items ? goes_before(other.origin()) : other.bits < own.bits) ? 1 : 0;
  }
  return rank;
}

}  // namespace hipjit::kernels::sort
