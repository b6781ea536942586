// Sorts a tile in shared memory by its prefixes, in one step whatever their width.
//
// The range of the prefixes is spread over about as many bins as there are items, so an item
// shares its bin with few others, and finds its rank by looking at those alone. Where many share a
// bin, they are most often equal: then they are put there in the order that they came in.
#pragma once

#include <hipjit/kernels/sort/linear_map.hpp>
#include <hipjit/kernels/sort/tile_segments.hpp>

namespace hipjit::kernels::sort {

/// An item in its bin. As numbers, the entries of a bin have the stable order of their items,
/// except that a word may be too short to tell two prefixes apart.
struct Entry {
  static constexpr unsigned k_largest_bin = 255;

  /// From the top: the leading word of the prefix (32 bits), where the item was in the tile (16),
  /// the bin's size (8), and the entry's place in it (8). A bin that is too large for these has
  /// the size 0, and all its entries but the first have the place 1.
  unsigned long bits;

  static HIPJIT_INLINE Entry of(unsigned word, unsigned origin, unsigned size, unsigned place) {
    return {static_cast<unsigned long>(word) << 32 | ((origin << 16) + (size << 8) + place)};
  }
  HIPJIT_INLINE unsigned word() const { return static_cast<unsigned>(bits >> 32); }
  HIPJIT_INLINE int origin() const { return static_cast<int>(static_cast<unsigned>(bits) >> 16); }
  HIPJIT_INLINE int size() const { return static_cast<int>(bits >> 8 & 0xff); }
  HIPJIT_INLINE int place() const { return static_cast<int>(bits & 0xff); }
};

/// The counters, which live in shared memory: clear(), count(), place(), and fill() with or without
/// recount() before it. A block barrier follows each.
template <int threads, int items, class Order>
struct Bins {
  using Prefix = typename Order::Prefix;
  using Slots = WaveSlots<items>;

  static constexpr int runs = (items + 3) / 4;  ///< Of four bins each, for one thread.
  static constexpr int bin_count = threads * runs * 4;

  /// Each bin's size, and once placed its start in the upper half.
  Access<16> counters[threads * runs];

  /// What a thread keeps of its items.
  struct Share {
    unsigned words[items];
    unsigned slots[items];  ///< The bin in the upper half, and the number of arrival in the lower.
  };

  HIPJIT_INLINE void clear() {
#pragma unroll
    for (int run = 0; run < runs; ++run) counters[run * threads + thread_id()] = {};
  }

  template <class Layout>
  HIPJIT_INLINE void count(const Prefix (&prefixes)[items], int count, const Layout& layout,
                           Prefix low, Prefix high, Share& share) {
    if (Slots::is_idle(count)) return;
    // Each of several segments has a bin for each of its items.
    constexpr int k_fraction_bits = 14;
    const LinearMap map =
        make_linear_map<Order>(low, high, Layout::is_packed ? 1 << k_fraction_bits : bin_count);
    int bins[items];
    find_bins<Order>(map, prefixes, bins);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if constexpr (Layout::is_packed) {
        const Extent segment = layout.around(lesser(Slots::position(i), count - 1));
        bins[i] = segment.begin + ((bins[i] * (segment.end - segment.begin)) >> k_fraction_bits);
      }
      // Slots beyond the count add nothing, but would wait for each other on one counter.
      const bool is_real = Slots::is_real(i, count);
      const unsigned bin = is_real ? bins[i] : lane_id();
      share.slots[i] = (bin << 16) + atomicAdd(&at(bin), is_real ? 1U : 0U);
      share.words[i] = sizeof(Prefix) == 4 ? static_cast<unsigned>(prefixes[i])
                                           : leading_word(prefixes[i] - low, map.shift);
    }
  }

  /// Returns the size of the largest of this thread's bins.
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
    unsigned start = sum.before(total) << 16;
#pragma unroll
    for (int run = 0; run < runs; ++run) {
#pragma unroll
      for (unsigned& counter : own[run].parts) {
        const unsigned size = counter;
        counter = start + size;
        start += size << 16;
      }
      counters[thread_id() * runs + run] = own[run];
    }
    return largest;
  }

  /// The items arrive again, a wave at a time, and each takes its slot by moving the bin's start
  /// on. That gives the input's order on chips that serve the lanes of an atomic addition in order.
  HIPJIT_INLINE void recount(Share& share, int count) {
#pragma unroll 1
    for (int wave = 0; wave * items * wave_size < count; ++wave) {
      if (wave == wave_id()) {
#pragma unroll
        for (int i = 0; i < items; ++i) {
          const unsigned old =
              atomicAdd(&at(share.slots[i] >> 16), Slots::is_real(i, count) ? 1U << 16 : 0U);
          share.slots[i] = (share.slots[i] & 0xffff0000) | old >> 16;
          wave_barrier();
        }
      }
      block_barrier();
    }
  }

  template <bool recounted>
  HIPJIT_INLINE void fill(const Share& share, int count, Entry* entries) {
    if (Slots::is_idle(count)) return;
    unsigned bins[items];
#pragma unroll
    for (int i = 0; i < items; ++i) bins[i] = at(share.slots[i] >> 16);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      const unsigned own = share.slots[i] & 0xffff;
      unsigned size = bins[i] & 0xffff;
      unsigned place = recounted ? own + size - (bins[i] >> 16) : own;
      const unsigned slot = recounted ? own : (bins[i] >> 16) + own;
      if (recounted && size > Entry::k_largest_bin) {
        size = 0;
        place = lesser(place, 1U);
      }
      entries[Slots::is_real(i, count) ? slot : Slots::position(i)] =
          Entry::of(share.words[i], Slots::position(i), size, place);
    }
  }

 private:
  HIPJIT_INLINE unsigned& at(unsigned bin) { return reinterpret_cast<unsigned*>(counters)[bin]; }
};

/// The rank of `own`, which is entries[index]. Sets `is_tied` if another entry has its word.
HIPJIT_INLINE int rank_of(Entry own, int index, const Entry* entries, bool& is_tied) {
  constexpr int k_unrolled = 3;
  const int start = index - own.place();
  int rank = start;
  int ties = 0;
  const auto look_at = [&](Entry other) {
    rank += other.bits < own.bits ? 1 : 0;
    ties += other.word() == own.word() ? 1 : 0;
  };
  if (own.size() > k_unrolled + 1) {
#pragma unroll 4
    for (int i = 0; i < own.size(); ++i) look_at(entries[start + i]);
    is_tied = ties > 1;
    return rank;
  }
  // Shared memory is the limit here, so it is asked for no entry that is known already.
#pragma unroll
  for (int i = 0; i < k_unrolled; ++i) {
    Entry other = own;
    if (i + 1 < own.size()) other = entries[start + i + (i >= own.place() ? 1 : 0)];
    look_at(other);
  }
  is_tied = ties > k_unrolled + 1 - own.size();
  return rank;
}

/// The same for an entry that is tied. `goes_before(origin)` compares the items themselves.
template <class GoesBefore>
HIPJIT_INLINE int rank_of_tied(Entry own, int index, const Entry* entries,
                               const GoesBefore& goes_before) {
  const int start = index - own.place();
  int rank = start;
#pragma unroll 1
  for (int i = start; i < start + own.size(); ++i) {
    const Entry other = entries[i];
    const bool needs_items = other.word() == own.word() && i != index;
    rank += (needs_items ? goes_before(other.origin()) : other.bits < own.bits) ? 1 : 0;
  }
  return rank;
}

}  // namespace hipjit::kernels::sort
