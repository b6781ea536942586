// The kernels of the partition path, and what they tell each other.
//
// The path splits each long segment into buckets, level by level, until every bucket fits on chip.
// These buckets are the leaves, and one last kernel sorts them all into the output. Every choice
// that depends on the data is made on the device, so the launches depend on the sizes alone.
#pragma once

#include <hipjit/kernels/interface/sort/tile.hpp>

namespace hipjit::kernels::sort {

inline constexpr int k_max_levels = 8;
/// The most items that one block copies, of a bucket that needs no sorting.
inline constexpr Index k_copied_piece = 1 << 15;

enum class LeafWork : unsigned char { sort, copy, fill };

struct Leaf {
  Index begin;
  Index size;
  unsigned long prefix;  ///< Of the key to fill it with.
  Buffer buffer;
  LeafWork work;
};

/// A tile that has been counted, and is to be scattered.
struct alignas(16) CountedTile {
  Index begin;
  unsigned partition;
  unsigned short count;
  unsigned short index_in_chunk;
};

enum class SplitMethod {
  linear,     ///< By the linear map.
  exact,      ///< The same, but each bucket other than the two outermost holds one value.
  splitters,  ///< Bucket i holds the keys above splitter i - 1, up to splitter i.
  ties,       ///< Bucket 2i holds the keys between those two, and bucket 2i + 1 those that tie.
};

/// A segment that one level splits. The level before sets the first three fields.
struct Partition {
  Index begin;
  Index size;
  Index wanted;  ///< Buckets that start this far into the segment, or further, are dropped.

  // Its part of the level's arrays.
  Index first_offset;
  Index first_splitter;
  unsigned first_tile;
  unsigned first_chunk;

  LinearMap map;
  SplitMethod method;
  int buckets;
  int splitters;
  int kept_buckets;  ///< The others are not scattered.
  unsigned long chunks_counted;
};

/// How much of each of a level's arrays is in use.
struct Usage {
  unsigned long partitions;
  unsigned long tiles;
  unsigned long chunks;
  unsigned long offsets;
  unsigned long splitters;
};

struct Counters {
  unsigned long leaves;
  unsigned long listed_items;
  Usage levels[k_max_levels];
};

/// How wide and how deep segments are split.
struct Fanout {
  int leaf_size;  ///< The mean aimed at. The rest of a leaf's capacity absorbs the variance.
  int leaf_capacity;
  int max_buckets;

  /// The widest split that is planned, which leaves room to correct an uneven level before.
  HIPJIT_PORTABLE constexpr int widest() const { return max_buckets * 3 / 4; }

  HIPJIT_PORTABLE constexpr int levels_for(Index size) const {
    int levels = 1;
    for (Index reach = Index{leaf_size} * widest(); reach < size; reach *= widest()) ++levels;
    return levels;
  }

  /// The split that gives every level the same width.
  HIPJIT_PORTABLE constexpr int buckets_for(Index size, int levels_left) const {
    const int levels = levels_for(size) < levels_left ? levels_for(size) : levels_left;
    int buckets = 1;
    for (int step = max_buckets / 2; step > 0; step /= 2) {
      Index reach = leaf_size;
      for (int level = 0; level < levels && reach < size; ++level) reach *= buckets + step;
      if (reach < size) buckets += step;
    }
    return buckets < max_buckets ? buckets + 1 : max_buckets;
  }

  /// Bounds the tables: a segment may use one bucket for so many items, and a few spare ones.
  HIPJIT_PORTABLE constexpr int items_per_bucket() const {
    return leaf_size < 2048 ? leaf_size / 2 : 1024;
  }
  static constexpr int k_spare_buckets = 6;

  /// A multiple of four.
  HIPJIT_PORTABLE constexpr int bucket_limit(Index size) const {
    const Index limit = (size / items_per_bucket() + k_spare_buckets) / 4 * 4;
    return limit < max_buckets ? static_cast<int>(limit) : max_buckets;
  }
};

/// Where segments go that need more work.
struct Queues {
  Counters* counters;
  Leaf* leaves;
  Partition* partitions;  ///< Those of the level `depth`; null if there is no such level.
  int depth;
  int leaf_capacity;
};

/// The argument of one level's kernels.
struct Level {
  Queues next;
  Partition* partitions;
  CountedTile* tiles;
  unsigned*
      chunk_owners;  ///< The partition of each chunk: consecutive tiles that one block counts.
  void* offsets;     ///< A partition has one for each bucket of each tile, and a last row.
  void* splitters;

  /// If not 0, the partitions are this many rows, and nothing has been set up on the device yet.
  Index rows;
  Index row_length;
  Index wanted;
  /// If not negative, only the bucket that holds this position is sorted, as nth_element needs.
  Index nth;
  /// Null, or where the digit path has said whether it leaves the sort to this one.
  const int* is_needed;

  Fanout fanout;
  int depth;
  int levels_left;  ///< This one included.
  int tiles_per_chunk;
  int prefetch_distance;  ///< In tiles, or 0.
  int oversampling;       ///< Samples for each bucket.

  HIPJIT_PORTABLE constexpr Buffer target() const {
    return depth % 2 == 0 ? Buffer::scratch : Buffer::output;
  }
  HIPJIT_PORTABLE constexpr Buffer source() const {
    if (depth == 0) return Buffer::input;
    return depth % 2 == 0 ? Buffer::output : Buffer::scratch;
  }
};

/// The segments that start in one window of the positions and fit one tile together.
struct Window {
  Index first_segment;
  Index segments;
  Index begin;
  Index size;
};

/// One thread for each window of `width` positions. The segments that start in a window share a
/// tile; only the last of them can reach beyond it, and that one is queued by itself.
template <class Segments>
struct FindWindows {
  HIPJIT_KERNEL(BlockConfig, "gpu/sort/partition/windows.hpp");

  const Segments& segments;
  int width;
  Index wanted;
  Window* windows;
  Queues queues;
};

/// Each block sorts the segments of one window into the output.
template <class Data, class Segments>
struct SortWindows {
  HIPJIT_KERNEL(TileConfig, "gpu/sort/partition/windows.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  const Segments& segments;
  const Window* windows;
};

struct SampleConfig {
  int threads;
  int items;  ///< The most samples for each thread; an odd number.
  int resident_blocks;
  int splitter_bytes;
  int max_buckets;
  int scattered_tile;

  HIPJIT_PORTABLE constexpr int tile() const { return threads * items; }

  /// Follows the members of Sampler.
  HIPJIT_PORTABLE constexpr int shared_bytes() const {
    const int origin = splitter_bytes > k_largest_merged_key ? 2 : 0;
    return (splitter_bytes + origin) * tile() + 2 * threads + 4 * max_buckets + k_small_fields;
  }
};

/// The first kernel of a level: a block samples each partition, and chooses its buckets.
template <class Data>
struct ChooseBuckets {
  HIPJIT_KERNEL(SampleConfig, "gpu/sort/partition/sample.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  Level level;
};

/// A block that counts tiles, or with `scatters` one that scatters them.
struct SplitConfig {
  int threads;
  int items;  ///< For each thread.
  int resident_blocks;
  RecordSizes sizes;
  int offset_bytes;  ///< 4 if that holds a position in any segment, or else 8.
  int wave_size;
  int bucket_limit;
  bool scatters;

  HIPJIT_PORTABLE constexpr int tile() const { return threads * items; }

  /// A power of two, with a thread for each.
  HIPJIT_PORTABLE constexpr int max_buckets() const {
    int buckets = 1;
    while (2 * buckets <= lesser(bucket_limit, threads)) buckets *= 2;
    return buckets;
  }

  /// Follows the members of Scatterer and of BucketCounter.
  HIPJIT_PORTABLE constexpr int shared_bytes() const {
    const int common = sizes.splitter * max_buckets() + k_small_fields;
    if (!scatters) return common + 4 * max_buckets() + 4 * offset_bytes * threads;
    return common + (sizes.key + sizes.value) * tile() + offset_bytes * max_buckets() +
           4 * greater_of(tile(), threads / wave_size * max_buckets());
  }
};

/// The second: counts each tile's items by bucket, finds their offsets, and queues the buckets.
template <class Data>
struct CountBuckets {
  HIPJIT_KERNEL(SplitConfig, "gpu/sort/partition/count.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  Level level;
};

/// The third: moves each tile's items to their offsets.
template <class Data>
struct ScatterBuckets {
  HIPJIT_KERNEL(SplitConfig, "gpu/sort/partition/scatter.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  Level level;
};

/// After the last level: sorts, copies or fills every leaf into the output.
template <class Data>
struct FinishLeaves {
  HIPJIT_KERNEL(TileConfig, "gpu/sort/partition/leaves.hpp");
  static constexpr bool starts_early = true;

  const Data& data;
  Queues queues;
  int prefetch_distance;  ///< In leaves, or 0.
};

}  // namespace hipjit::kernels::sort
