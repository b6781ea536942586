// The second kernel of a level: counts each tile's items by bucket.
//
// Whichever block counts a partition's last chunk turns the counts into offsets and routes the
// buckets. No block waits for another.
#pragma once

#include <hipjit/kernels/gpu/sort/partition/buckets.hpp>
#include <hipjit/kernels/gpu/sort/partition/route.hpp>

namespace hipjit::kernels::sort {

/// Lives in shared memory.
template <const SplitConfig& config, class Data>
struct BucketCounter {
  using Offset = typename OffsetTable<config>::Offset;

  static constexpr int threads = config.threads;
  static constexpr int items = config.items;
  static constexpr int tile_size = config.tile();

  struct alignas(16) __attribute__((may_alias)) Quad {
    Offset parts[4];

    HIPJIT_INLINE void add(const Quad& other) {
#pragma unroll
      for (int i = 0; i < 4; ++i) parts[i] += other.parts[i];
    }
  };

  Classifier<Data, config.max_buckets()> classifier;
  unsigned counts[config.max_buckets()];
  Quad sums[threads];
  PrefixSum<Offset, threads> sum;
  bool is_last;

  HIPJIT_INLINE void count_chunk(const Data& data, const Level& level, unsigned chunk) {
    const unsigned owner = level.chunk_owners[chunk];
    Partition& listed = level.partitions[owner];
    const Partition& partition = listed;
    const OffsetTable<config> table(level, partition);
    const unsigned first = (chunk - partition.first_chunk) * level.tiles_per_chunk;
    const unsigned last = lesser(first + level.tiles_per_chunk, table.tiles) - 1;
    const bool has_bucket = thread_id() < table.stride;
    if (has_bucket) counts[thread_id()] = 0;
    classifier.template load<threads>(level, partition);

#pragma unroll 1
    for (unsigned tile = first; tile <= last; ++tile) {
      const Index skipped = Index{tile} * tile_size;
      const auto count = static_cast<int>(lesser<Index>(tile_size, partition.size - skipped));
      typename Data::Key keys[items];
      data.keys.template load_unordered<threads>(level.source(), partition.begin + skipped, count,
                                                 keys);
      if (thread_id() == 0) {
        level.tiles[partition.first_tile + tile] = {partition.begin + skipped, owner,
                                                    static_cast<unsigned short>(count),
                                                    static_cast<unsigned short>(tile - first)};
      }
      block_barrier();
      int buckets[items];
      classifier.classify(data.order, partition, keys, buckets);
      for_each_slot<threads, items>(
          count, [&](int i, int /*position*/) { atomicAdd(&counts[buckets[i]], 1U); });
      block_barrier();
      // The chunk's first row holds its totals until they are scanned.
      if (has_bucket)
        store_through(&table.at(tile == last ? first : tile + 1, thread_id()), counts[thread_id()]);
    }

    const unsigned chunks = divide_up(table.tiles, level.tiles_per_chunk);
    finish_accesses();
    block_barrier();
    if (thread_id() == 0) is_last = fetch_add(&listed.chunks_counted, 1UL) == chunks - 1;
    block_barrier();
    if (is_last) {
      acquire_fence();
      scan_chunks(level, table, chunks, listed);
    }
  }

 private:
  struct Bucket {
    int number;
    Index begin;
    Index end;
  };

  /// Turns the totals of the chunks into their offsets, and routes the buckets. A thread takes four
  /// buckets of a stretch of the chunks, so that few loads wait for each other.
  HIPJIT_INLINE void scan_chunks(const Level& level, const OffsetTable<config>& table,
                                 unsigned chunks, Partition& partition) {
    constexpr int k_most_stretches = 16;
    constexpr int batch = 32 / sizeof(Offset);
    const int quads = table.stride / 4;
    const int stretches =
        lesser(lesser(threads / quads, k_most_stretches), static_cast<int>(chunks));
    const unsigned length = divide_up(chunks, stretches);
    const unsigned first = lesser(thread_id() / quads * length, chunks);
    const unsigned last = lesser(first + length, chunks);
    const int bucket = thread_id() % quads * 4;
    const auto quad_of = [&](unsigned chunk) -> Quad& {
      return reinterpret_cast<Quad&>(table.at(chunk * level.tiles_per_chunk, bucket));
    };

    Quad own = {};
#pragma unroll batch
    for (unsigned chunk = first; chunk < last; ++chunk) own.add(quad_of(chunk));
    sums[thread_id()] = own;
    block_barrier();
    route_buckets(level, scan_bucket(table, stretches), partition);
    block_barrier();

    own = sums[thread_id()];
#pragma unroll 1
    for (unsigned chunk = first; chunk < last; chunk += batch) {
      Quad sizes[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) sizes[i] = quad_of(lesser(chunk + i, last - 1));
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        if (chunk + i < last) quad_of(chunk + i) = own;
        own.add(sizes[i]);
      }
    }
  }

  /// Each of the first threads turns the sums of one bucket into offsets. The others get an empty
  /// one.
  HIPJIT_INLINE Bucket scan_bucket(const OffsetTable<config>& table, int stretches) {
    Offset* const column = reinterpret_cast<Offset*>(sums) + thread_id();
    const int rows = thread_id() < table.buckets ? stretches : 0;
    Offset size = 0;
#pragma unroll 4
    for (int row = 0; row < rows; ++row) size += column[row * table.stride];
    const Offset begin = sum.before(size);
    Offset end = begin;
#pragma unroll 1
    for (int row = 0; row < rows; ++row) {
      const Offset part = column[row * table.stride];
      column[row * table.stride] = end;
      end += part;
    }
    if (rows != 0) table.at(table.tiles, thread_id()) = end;
    return {thread_id(), static_cast<Index>(begin), static_cast<Index>(end)};
  }

  HIPJIT_INLINE void route_buckets(const Level& level, const Bucket& bucket, Partition& partition) {
    const Index begin = partition.begin + bucket.begin;
    const Index size = bucket.end - bucket.begin;
    const bool is_constant = holds_one_value(partition, bucket.number);
    if constexpr (!Data::needs_stability) {
      // If each bucket holds one value, the counts say everything, and nothing is scattered.
      if (!any_in_block(size != 0 && !is_constant)) {
        if (size != 0)
          route_in_pieces(level.next, {begin, size, classifier.prefix_of(partition, bucket.number),
                                       Buffer::output, LeafWork::fill});
        return;
      }
    }
    const Index wanted = lesser(partition.wanted, partition.size) - bucket.begin;
    if (size == 0 || wanted <= 0) return;
    if (size >= wanted) partition.kept_buckets = bucket.number + 1;
    const bool may_stay_unsorted =
        level.nth >= 0 && (level.nth < begin || level.nth >= begin + size);
    if (size > 1 && !is_constant && !may_stay_unsorted) {
      route(level.next, begin, size, wanted, level.target());
    } else if (level.target() == Buffer::scratch) {
      route_in_pieces(level.next,
                      {begin, lesser(size, wanted), 0, Buffer::scratch, LeafWork::copy});
    }
  }

  static HIPJIT_INLINE bool holds_one_value(const Partition& partition, int bucket) {
    if (partition.method == SplitMethod::ties) return bucket % 2 == 1;
    return partition.method == SplitMethod::exact && (bucket != 0 || partition.map.low == 0) &&
           (bucket != partition.buckets - 1 || partition.map.high == Data::Order::greatest_prefix);
  }
};

template <class Data>
template <const SplitConfig& config>
HIPJIT_INLINE void CountBuckets<Data>::execute() const {
  await_earlier_kernel();
  let_next_kernel_start();
  auto& counter = dynamic_shared<BucketCounter<config, Data>, config.shared_bytes()>();
  const auto chunks = static_cast<Index>(level.next.counters->levels[level.depth].chunks);
#pragma unroll 1
  for (Index chunk = block_id(); chunk < chunks; chunk += block_count()) {
    counter.count_chunk(data, level, static_cast<unsigned>(chunk));
  }
}

}  // namespace hipjit::kernels::sort
