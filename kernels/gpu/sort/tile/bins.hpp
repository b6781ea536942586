// Bins a tile in shared memory by its prefixes, in about the same time whatever their width.
//
// The range of the prefixes is spread over about as many bins as there are items. Once in its bin,
// an item is a few places from where it belongs, and transposition.hpp takes it there.
#pragma once

#include <hipjit/kernels/sort/linear_map.hpp>
#include <hipjit/kernels/sort/tile_segments.hpp>

namespace hipjit::kernels::sort {

HIPJIT_INLINE constexpr int bits_for(int values) {
  return values <= 1 ? 0 : 1 + bits_for((values + 1) / 2);
}

/// The counters, which live in shared memory: clear(), count(), place() and fill(), with a block
/// barrier after each.
template <int threads, int items, class Order>
struct Bins {
  using Prefix = typename Order::Prefix;
  using Slots = WaveSlots<items>;

  static constexpr int runs = (items + 3) / 4;  ///< Of four bins each, for one thread.
  /// Beyond these, each lane has one for the padding that fills the last wave.
  static constexpr int bin_count = threads * runs * 4 - wave_size;
  static_assert(threads * items < 1 << 14 && items >= 3 && items % 2 == 1);

  // What is sorted are entries: from the top, an item's bin, its grade within that, and where it
  // was in the tile. Entries in order give the stable order, except where grades are too coarse.
  static constexpr int origin_bits = bits_for(threads * items);
  static constexpr int grade_bits = 32 - origin_bits - bits_for(bin_count + wave_size);
  /// Prefixes that span less than this all get grades of their own.
  static constexpr unsigned k_exact_span = (bin_count - 1U) << grade_bits;

  static HIPJIT_INLINE int origin_of(unsigned entry) {
    return static_cast<int>(entry & ((1U << origin_bits) - 1));
  }
  static HIPJIT_INLINE bool have_one_grade(unsigned a, unsigned b) {
    return (a ^ b) < 1U << origin_bits;
  }

  /// Each bin's size, and once placed its start.
  Access<16> counters[threads * runs];

  /// What a thread keeps of its items.
  struct Share {
    unsigned entries[items];
    unsigned bins[items];
    unsigned arrivals[items];
  };

  HIPJIT_INLINE void clear() {
#pragma unroll
    for (int run = 0; run < runs; ++run) counters[run * threads + thread_id()] = {};
  }

  /// With `bare`, the entries are the prefixes themselves.
  template <bool bare, class Layout>
  HIPJIT_INLINE void count(const Prefix (&prefixes)[items], int count, const Layout& layout,
                           Prefix low, Prefix high, Share& share) {
    if (Slots::is_idle(count)) return;
    // Each of several segments has a bin for each of its items.
    constexpr int k_fraction_bits = 14;
    LinearMap map =
        make_linear_map<Order>(low, high, Layout::is_packed ? 1 << k_fraction_bits : bin_count);
    if (high - low < k_exact_span) map.value_scale = 0;
    unsigned places[items];
    find_places<Order>(map, prefixes, places);
#pragma unroll
    for (int i = 0; i < items; ++i) {
      if constexpr (Layout::is_packed) {
        const Extent segment = layout.around(Slots::position(i));
        places[i] = (segment.begin << 16) +
                    high_product(places[i], static_cast<unsigned>(segment.end - segment.begin)
                                                << (32 - k_fraction_bits));
      }
      share.entries[i] = bare
                             ? static_cast<unsigned>(prefixes[i])
                             : (places[i] >> (16 - grade_bits) << origin_bits) + Slots::position(i);
      share.bins[i] = places[i] >> 16;
    }
    if (Slots::is_partial(count)) {
#pragma unroll
      for (int i = 0; i < items; ++i) {
        share.entries[i] = Slots::is_real(i, count) ? share.entries[i] : ~0U;
        share.bins[i] = Slots::is_real(i, count) ? share.bins[i] : bin_count + lane_id();
      }
    }
#pragma unroll
    for (int i = 0; i < items; ++i) share.arrivals[i] = atomicAdd(&at(share.bins[i]), 1U);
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
    unsigned start = sum.before(total);
#pragma unroll
    for (int run = 0; run < runs; ++run) {
#pragma unroll
      for (unsigned& counter : own[run].parts) {
        const unsigned size = counter;
        counter = start;
        start += size;
      }
      counters[thread_id() * runs + run] = own[run];
    }
    return largest;
  }

  /// Writes whole waves' worth, the padding being the greatest entry possible.
  HIPJIT_INLINE void fill(const Share& share, int count, unsigned* entries) {
    if (Slots::is_idle(count)) return;
    unsigned starts[items];
#pragma unroll
    for (int i = 0; i < items; ++i) starts[i] = at(share.bins[i]);
#pragma unroll
    for (int i = 0; i < items; ++i) entries[starts[i] + share.arrivals[i]] = share.entries[i];
  }

  /// Many items in one bin are most often equal. Here they arrive again, a wave at a time, which
  /// leaves nothing to swap on chips that serve the lanes of an atomic addition in order.
  HIPJIT_INLINE void fill_in_turn(const Share& share, int count, unsigned* entries) {
    unsigned slots[items] = {};
#pragma unroll 1
    for (int wave = 0; wave * items * wave_size < count; ++wave) {
      if (wave == wave_id()) {
#pragma unroll
        for (int i = 0; i < items; ++i) {
          slots[i] = atomicAdd(&at(share.bins[i]), 1U);
          wave_barrier();
        }
      }
      block_barrier();
    }
    if (Slots::is_idle(count)) return;
#pragma unroll
    for (int i = 0; i < items; ++i) entries[slots[i]] = share.entries[i];
  }

 private:
  HIPJIT_INLINE unsigned& at(unsigned bin) { return reinterpret_cast<unsigned*>(counters)[bin]; }
};

}  // namespace hipjit::kernels::sort
