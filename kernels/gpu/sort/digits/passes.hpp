// The second kernel of the digit path: one stable pass for each digit that varies.
//
// The tiles of all passes are numbered in one sequence, and blocks draw the numbers from a counter.
// A tile waits only for lower numbers: for the counts of its own pass, and for the end of the pass
// before. Those belong to blocks that are already running, so the kernel ends however few blocks
// the device runs at once, and in whatever order it starts them.
#pragma once

#include <hipjit/kernels/gpu/sort/digits/count.hpp>
#include <hipjit/kernels/gpu/sort/digits/count_tree.hpp>
#include <hipjit/kernels/gpu/sort/stable_scatter.hpp>

namespace hipjit::kernels::sort {

struct DigitPass {
  int number;
  int shift;
  unsigned mask;  ///< 0 for a pass that only copies.
  Buffer source;
  Buffer target;
};

/// Lives in shared memory.
template <const DigitPassConfig& config, class Data>
struct DigitScatterer {
  using Key = typename Data::Key;
  using Value = typename Data::Value;
  using Prefix = typename Data::Prefix;

  static constexpr int threads = config.threads;
  static constexpr int items = config.items;
  using Slots = WaveSlots<items>;
  static constexpr int waves = threads / wave_size;
  static constexpr int most_quads = 1 << (config.widest() - 2);
  static constexpr bool is_in_place = is_none<decltype(Data::keys.input)>;
  static_assert(config.tile() < 1 << 15 && config.widest() >= k_narrowest_digit);

  Staged<Key, config.tile()> keys;
  Staged<Value, config.tile()> values;
  union alignas(16) {
    /// How many items of each bucket a wave holds; then where in the tile the first of them goes.
    unsigned counts[waves][2 * most_quads];
    unsigned tags[config.tile()];
  };
  Access<16> bucket_starts[most_quads];  ///< In the whole range.
  unsigned shifts[4 * most_quads];
  PrefixSum<unsigned, threads> sum;
  DigitPlan plan;
  DigitPass pass;
  unsigned digits_to_sort;  ///< A bit for each.
  unsigned passes;
  unsigned ticket;

  /// For one thread. A pass that only copies is added if the items would not end in the output.
  HIPJIT_INLINE void start(const DigitSort& sort) {
    plan = *sort.plan;
    const unsigned* const varying = sort.counters->varying;
    digits_to_sort = varying_digits<typename Data::Order>(
        plan.digits, static_cast<Prefix>(varying[0] | 0UL + varying[1] << 32));
    passes = count_ones(digits_to_sort);
    if (is_in_place ? passes % 2 == 1 && !plan.is_copied : passes == 0) ++passes;
    pass.number = -1;
    if (!plan.is_declined) ticket = draw_ticket(sort);
  }

  /// Every block ends by drawing one number too many, and the last of those resets the counter.
  HIPJIT_INLINE unsigned draw_ticket(const DigitSort& sort) const {
    return arrive(&sort.counters->tickets,
                  passes * sort.tiles + static_cast<unsigned>(block_count()));
  }

  /// Sets the pass up, and waits for the one before it.
  HIPJIT_INLINE void enter_pass(const DigitSort& sort, int number) {
    unsigned left = digits_to_sort;
    for (int done = 0; done < number; ++done) left &= left - 1;
    const int digit = greater_of(lowest_bit(left), 0);
    const int shift = plan.digits.shift(digit);
    const unsigned mask = left == 0 ? 0 : plan.digits.mask(digit);
    const unsigned reference = plan.reference >> shift & mask;

    // The reference's bucket has the items that no other has.
    Access<16> starts = {};
    if (4U * thread_id() <= mask && mask != 0)
      starts = totals(sort)[(digit << (plan.digits.width - 2)) + thread_id()];
    unsigned own = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; ++i) {
      const unsigned size = 4 * thread_id() + i == reference ? 0 : starts.parts[i];
      starts.parts[i] = own;
      own += size;
    }
    const unsigned before = sum.before(own);
    const unsigned uncounted = sort.count - sum.total();
#pragma unroll
    for (unsigned i = 0; i < 4; ++i)
      starts.parts[i] += before + (4 * thread_id() + i > reference ? uncounted : 0);

    if (thread_id() == 0) {
      const bool ends_in_output = (passes - number) % 2 == 1;
      const Buffer other = ends_in_output ? Buffer::scratch : Buffer::output;
      pass = {number, shift, mask, !is_in_place && number == 0 ? Buffer::input : other,
              ends_in_output ? Buffer::output : Buffer::scratch};
      if (number != 0) {
        while (load_relaxed(&sort.counters->finished_tiles) < 1U * number * sort.tiles) pause();
        acquire_fence();
      }
    }
    if (thread_id() < most_quads) bucket_starts[thread_id()] = starts;
    block_barrier();
  }

  /// Also draws the block's next ticket, and ends with a block barrier. The last tile is padded
  /// with items of the last bucket. They end up after all the real ones, and no tile reads its
  /// counts.
  HIPJIT_INLINE void scatter_tile(const Data& data, const DigitSort& sort, unsigned tile) {
    const int begin = static_cast<int>(tile) * config.tile();
    const int count = lesser(config.tile(), sort.count - begin);
    const unsigned quads = 1U << (plan.digits.width - 2);
    const bool has_buckets = 1U * thread_id() < quads;
    const CountTree tree = {sort.tree, static_cast<unsigned>(sort.tiles), quads, pass.number + 1U};

    Key own_keys[items] = {};
    load(data.keys, begin, count, own_keys);
    if (thread_id() == threads - 1) prefetch(data, sort, begin, count);
    if constexpr (Data::has_values) {
      Value own_values[items] = {};
      load(data.values, begin, count, own_values);
      Slots::stage(own_values, config.tile(), values.data());
    }
    int buckets[items];
    unsigned ranks[items];
    rank_keys(data.order, own_keys, count, buckets, ranks);
    block_barrier();

    ShortCounts sizes = 0;
    if (has_buckets) {
#pragma unroll
      for (int wave = 0; wave < waves; ++wave) sizes += quad_of(wave).counts;
      tree.post(tile, sizes);
    }
    scan_counts(sizes, has_buckets);
    block_barrier();

#pragma unroll
    for (int i = 0; i < items; ++i)
      ranks[i] += reinterpret_cast<const Half*>(counts[wave_id()])[buckets[i]].count;
    block_barrier();

#pragma unroll
    for (int i = 0; i < items; ++i) tags[ranks[i]] = tag_of(buckets[i], Slots::position(i));
    const unsigned next_ticket = thread_id() == threads - 1 ? draw_ticket(sort) : 0;
    const LongCounts earlier = tree.before(tile, sizes, threads / quads);
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (earlier[i] != 0) atomicAdd(&shifts[4 * (thread_id() % quads) + i], earlier[i]);
    }
    if (thread_id() == threads - 1) ticket = next_ticket;
    block_barrier();

    // Each pass but the first relies on the order that the one before left, even without values.
    TaggedTile<Data, unsigned>{keys.data(), values.data(), tags, shifts}
        .template store<threads, true, items>(data, pass.target, 0, count);
  }

  /// For the block that drew the very last ticket: all others have read what they need.
  HIPJIT_INLINE void clear_counters(const DigitSort& sort) {
    const int quads = plan.digits.count_in(Data::Order::prefix_width) << (plan.digits.width - 2);
    for (int quad = thread_id(); quad < quads; quad += threads) totals(sort)[quad] = {};
    if (thread_id() < 2) sort.counters->varying[thread_id()] = 0;
    if (thread_id() == 0) sort.counters->finished_tiles = 0;
  }

 private:
  struct __attribute__((may_alias)) Quad {
    ShortCounts counts;
  };

  struct __attribute__((may_alias)) Half {
    unsigned short count;
  };

  template <class Column>
  HIPJIT_INLINE void load(const Column& column, int begin, int count,
                          typename Column::Value (&own)[items]) const {
    column.read(pass.source, 0, [&](const auto& whole) {
      const auto source = advanced(whole, begin + Slots::position(0));
#pragma unroll
      for (int i = 0; i < items; ++i) {
        if (Slots::is_real(i, count))
          own[i] = static_cast<typename Column::Value>(source.load(i * wave_size));
      }
    });
  }

  /// Stages the keys, and counts them in the wave's own row. Two buckets share each word of it.
  HIPJIT_INLINE void rank_keys(const typename Data::Order& order, const Key (&own_keys)[items],
                               int count, int (&buckets)[items], unsigned (&ranks)[items]) {
    const int shift = pass.shift;
    const unsigned mask = pass.mask;
    unsigned* const own_counts = counts[wave_id()];
#pragma unroll 1
    for (unsigned word = 4 * lane_id(); 2 * word < 1U << plan.digits.width; word += 4 * wave_size)
      *reinterpret_cast<Access<16>*>(own_counts + word) = {};
    Slots::stage(own_keys, config.tile(), keys.data());
#pragma unroll
    for (int i = 0; i < items; ++i)
      buckets[i] = static_cast<int>(order.prefix(own_keys[i]) >> shift & mask);
    if (Slots::is_partial(count)) {
#pragma unroll
      for (int i = 0; i < items; ++i)
        buckets[i] = Slots::is_real(i, count) ? buckets[i] : static_cast<int>(mask);
    }
    wave_barrier();
    rank_in_wave<4 * most_quads>(
        buckets, [](int /*slot*/) { return true; },
        [&](int bucket, unsigned amount) {
          const unsigned half = bucket % 2U * 16;
          return atomicAdd(&own_counts[bucket / 2U], amount << half) >> half & 0xffff;
        },
        ranks);
  }

  /// Turns the waves' counts into positions in the ordered tile, and sets the shifts
  /// as if no tile came before.
  HIPJIT_INLINE void scan_counts(ShortCounts sizes, bool has_buckets) {
    constexpr ShortCounts k_ones = 0x0001000100010001;
    const ShortCounts ends = sizes * k_ones;
    const ShortCounts starts =
        ends - sizes + sum.before(static_cast<unsigned>(ends >> 48)) * k_ones;
    if (!has_buckets) return;
    ShortCounts next = starts;
#pragma unroll 4
    for (int wave = 0; wave < waves; ++wave) {
      const ShortCounts size = quad_of(wave).counts;
      quad_of(wave).counts = next;
      next += size;
    }
#pragma unroll
    for (int i = 0; i < 4; ++i)
      shifts[4 * thread_id() + i] =
          bucket_starts[thread_id()].parts[i] - (starts >> 16 * i & 0xffff);
  }

  HIPJIT_INLINE Quad& quad_of(int wave) {
    return reinterpret_cast<Quad*>(counts[wave])[thread_id()];
  }

  static HIPJIT_INLINE Access<16>* totals(const DigitSort& sort) {
    return reinterpret_cast<Access<16>*>(sort.counters + 1);
  }

  HIPJIT_INLINE void prefetch(const Data& data, const DigitSort& sort, int begin, int count) const {
    const int later = begin + sort.prefetch_distance * count;
    if (sort.prefetch_distance != 0 && later < sort.count - count)
      data.prefetch(pass.source, later, count);
  }
};

template <class Data>
template <const DigitPassConfig& config>
HIPJIT_INLINE void ScatterDigits<Data>::execute() const {
  await_earlier_kernel();
  let_next_kernel_start();
  auto& block = dynamic_shared<DigitScatterer<config, Data>, config.shared_bytes()>();
  if (thread_id() == 0) block.start(sort);
  block_barrier();
  if (block.plan.is_declined) return;

  const unsigned tiles = sort.tiles;
#pragma unroll 1
  while (block.ticket < block.passes * tiles) {
    const unsigned pass = block.ticket / tiles;
    block.enter_pass(sort, static_cast<int>(pass));
    unsigned finished = 0;
#pragma unroll 1
    for (; block.ticket < (pass + 1) * tiles; ++finished)
      block.scatter_tile(data, sort, block.ticket - pass * tiles);
    if (thread_id() == 0 && pass + 1 < block.passes) {
      device_fence();
      fetch_add(&sort.counters->finished_tiles, finished);
    }
  }
  if (block.ticket + 1 == block.passes * tiles + block_count()) block.clear_counters(sort);
}

}  // namespace hipjit::kernels::sort
