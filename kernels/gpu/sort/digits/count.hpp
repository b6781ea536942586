// The first kernel of the digit path: chooses the digits from a sample, and counts them all.
//
// The digits always cover the whole prefix, so a sample that misses a varying bit costs a pass and
// nothing else. Every block looks at the same sample, and so makes the same plan.
#pragma once

#include <hipjit/kernels/gpu/sort/block.hpp>
#include <hipjit/kernels/interface/sort/digits.hpp>

namespace hipjit::kernels::sort {

/// Bit d says whether digit d has any of the `varying` bits.
template <class Order>
HIPJIT_INLINE unsigned varying_digits(const Digits& digits, typename Order::Prefix varying) {
  unsigned found = 0;
#pragma unroll 1
  for (int digit = 0; digit < digits.count_in(Order::prefix_width); ++digit)
    found |= (varying >> digits.shift(digit) & digits.mask(digit)) != 0 ? 1U << digit : 0;
  return found;
}

/// As few digits as can cover the varying bits, and then as narrow as can.
template <class Prefix>
HIPJIT_INLINE Digits digits_for(Prefix varying, int widest) {
  if (varying == 0) return {widest, widest};
  const int first = lowest_bit(varying);
  const int span = highest_bit(varying) + 1 - first;
  const int width = greater_of(divide_up(span, divide_up(span, widest)), k_narrowest_digit);
  return {width, first % width == 0 ? width : first % width};
}

/// Lives in shared memory.
template <const CountDigitsConfig& config, class Data>
struct DigitCounter {
  using Order = typename Data::Order;
  using Prefix = typename Data::Prefix;

  static constexpr int threads = config.threads;
  static constexpr int items = config.items;
  /// Finds, nearly always, a bit that varies in one key of fifty.
  static constexpr int k_samples = lesser(256, threads);
  static constexpr bool is_in_place = is_none<decltype(Data::keys.input)>;

  unsigned counts[config.counts()];
  unsigned varying[2];

  HIPJIT_INLINE DigitPlan make_plan(const Data& data, const DigitSort& sort) {
    Prefix reference = 0;
    Prefix sample = 0;
    const int samples = lesser(k_samples, sort.count);
    data.keys.read(Buffer::input, 0, [&](const auto& keys) {
      sample = reference = data.order.prefix(keys.load(0));
      if (thread_id() < samples)
        sample = data.order.prefix(keys.load(SamplePositions(0, sort.count, samples)[thread_id()]));
    });
    for (int i = thread_id(); i < config.counts(); i += threads) counts[i] = 0;
    if (thread_id() < 2) varying[thread_id()] = 0;
    block_barrier();
    note_varying(sample ^ reference);

    const auto sampled = static_cast<Prefix>(varying[0] | 0UL + varying[1] << 32);
    const Digits digits = digits_for(sampled, sort.widest);
    const int passes = count_ones(varying_digits<Order>(digits, sampled));
    block_barrier();
    // An odd number of passes can end in the output only if it starts from a copy.
    return {reference, digits, is_in_place && passes % 2 == 1, passes > sort.most_passes};
  }

  /// Returns the bits in which this thread's prefixes differ from the reference.
  HIPJIT_INLINE Prefix count_tile(const Data& data, const DigitPlan& plan, int begin, int count) {
    typename Data::Key keys[items];
    data.keys.template load<threads>(Buffer::input, 0, begin, thread_id(), count, keys);
    if constexpr (is_in_place) {
      if (plan.is_copied) copy_to_scratch(data, keys, begin, count);
    }
    const auto reference = static_cast<Prefix>(plan.reference);
    Prefix prefixes[items];
    Prefix differences = 0;
#pragma unroll
    for (int i = 0; i < items; ++i) {
      prefixes[i] = i * threads < count - thread_id() ? data.order.prefix(keys[i]) : reference;
      differences |= prefixes[i] ^ reference;
    }
#pragma unroll 1
    for (int digit = 0; digit < plan.digits.count_in(Order::prefix_width); ++digit) {
      const int shift = plan.digits.shift(digit);
      const unsigned mask = plan.digits.mask(digit);
      if ((differences >> shift & mask) == 0) continue;
      unsigned* const row = counts + (digit << plan.digits.width);
#pragma unroll
      for (const Prefix prefix : prefixes) atomicAdd(&row[prefix >> shift & mask], 1U);
    }
    return differences;
  }

  HIPJIT_INLINE void publish(const DigitSort& sort, const Digits& digits, Prefix differences) {
    note_varying(differences);
    if (thread_id() < 2 && varying[thread_id()] != 0)
      set_bits(&sort.counters->varying[thread_id()], varying[thread_id()]);
    auto* const totals = reinterpret_cast<unsigned*>(sort.counters + 1);
    const int used = digits.count_in(Order::prefix_width) << digits.width;
    for (int i = thread_id(); i < used; i += threads) {
      if (counts[i] != 0) fetch_add(&totals[i], counts[i]);
    }
  }

 private:
  /// Ends with a block barrier.
  HIPJIT_INLINE void note_varying(unsigned long bits) {
#pragma unroll
    for (int half = 0; half < static_cast<int>(sizeof(Prefix)) / 4; ++half) {
      const unsigned word =
          kernels::wave_reduce(static_cast<unsigned>(bits >> 32 * half), bit_or<unsigned>{});
      if (lane_id() == 0 && word != 0) set_bits(&varying[half], word);
    }
    block_barrier();
  }

  static HIPJIT_INLINE void copy_to_scratch(const Data& data,
                                            const typename Data::Key (&keys)[items], int begin,
                                            int count) {
    const auto store = [&](const auto& column, const auto& own) {
      const auto target = advanced(column.scratch, begin);
      for_each_slot<threads, items>(count, [&](int i, int at) { target.store(at, own[i]); });
    };
    if constexpr (Data::has_values) {
      typename Data::Value values[items];
      data.values.template load<threads>(Buffer::input, 0, begin, thread_id(), count, values);
      store(data.values, values);
    }
    store(data.keys, keys);
  }
};

template <class Data>
template <const CountDigitsConfig& config>
HIPJIT_INLINE void CountDigits<Data>::execute() const {
  let_next_kernel_start();
  auto& counter = dynamic_shared<DigitCounter<config, Data>, config.shared_bytes()>();
  const DigitPlan plan = counter.make_plan(data, sort);
  const auto block = static_cast<int>(block_id());
  const auto blocks = static_cast<int>(block_count());
  if (block == 0 && thread_id() == 0) *sort.plan = plan;
  if (plan.is_declined) return;

  constexpr int tile = config.threads * config.items;
  typename Data::Prefix differences = 0;
#pragma unroll 1
  for (int begin = block * tile; begin < sort.count; begin += blocks * tile)
    differences |= counter.count_tile(data, plan, begin, lesser(tile, sort.count - begin));
  const Index words = count_tree_words(sort.tiles, plan.digits.width);
  for (Index i = block * config.threads + thread_id(); i < words; i += blocks * config.threads)
    sort.tree[i] = 0;
  counter.publish(sort, plan.digits, differences);
}

}  // namespace hipjit::kernels::sort
