// What the kernels of a sort tell each other, and the sizes that they and the host agree on.
//
// A sort splits each long segment into buckets, level by level, until every bucket fits on chip.
// These buckets are the leaves, and one last kernel sorts them all into the output. Every choice
// that depends on the data is made on the device, so the launches depend on the sizes alone.
#pragma once

#include <hipjit/portable/traits.hpp>

namespace hipjit::kernels::sort {

inline constexpr int k_max_levels = 8;
/// Larger keys stay where they are while a block merges, and their positions move.
inline constexpr int k_largest_merged_key = 16;
/// The most items that one block copies, of a bucket that needs no sorting.
inline constexpr long k_copied_piece = 1 << 15;

/// Where items lie. They have the same positions in all three; a sort in place has no input.
enum class Place : unsigned char { input, output, scratch };

enum class Need : unsigned char { sort, copy, fill };

struct Leaf {
  long begin;
  long size;
  unsigned long prefix;  ///< Of the key to fill it with.
  Place place;
  Need need;
};

/// A tile that has been counted, and is to be scattered.
struct alignas(16) CountedTile {
  long begin;
  unsigned partition;
  unsigned short count;
  unsigned short place_in_chunk;
};

/// Spreads the prefixes from `low` to `high` evenly over some bins, keeping their order.
struct LinearMap {
  unsigned long low;
  unsigned long high;
  unsigned multiplier;
  int shift;
  /// If not 0, the map is even in a float key's value, which its bits are not.
  float value_scale;
  float lowest_value;
};

enum class Method {
  linear,     ///< By the linear map.
  exact,      ///< The same, but each bucket other than the two outermost holds one value.
  splitters,  ///< Bucket i holds the keys above splitter i - 1, up to splitter i.
  ties,       ///< Bucket 2i holds the keys between those two, and bucket 2i + 1 those that tie.
};

/// A segment that one level splits. The level before sets the first three fields.
struct Partition {
  long begin;
  long size;
  long wanted;  ///< Buckets that start this far into the segment, or further, are dropped.

  // Its share of the level's arrays.
  long first_offset;
  long first_splitter;
  unsigned first_tile;
  unsigned first_chunk;

  LinearMap map;
  Method method;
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

  HIPJIT_PORTABLE constexpr int levels_for(long size) const {
    int levels = 1;
    for (long reach = long{leaf_size} * widest(); reach < size; reach *= widest()) ++levels;
    return levels;
  }

  /// The split that gives every level the same width.
  HIPJIT_PORTABLE constexpr int buckets_for(long size, int levels_left) const {
    const int levels = levels_for(size) < levels_left ? levels_for(size) : levels_left;
    int buckets = 1;
    for (int step = max_buckets / 2; step > 0; step /= 2) {
      long reach = leaf_size;
      for (int level = 0; level < levels && reach < size; ++level) reach *= buckets + step;
      if (reach < size) buckets += step;
    }
    return buckets < max_buckets ? buckets + 1 : max_buckets;
  }

  /// Items for each bucket that a segment may use at most, beyond a few spare buckets.
  HIPJIT_PORTABLE constexpr int items_per_bucket() const {
    return leaf_size < 2048 ? leaf_size / 2 : 1024;
  }
  static constexpr int k_spare_buckets = 6;

  /// A multiple of four.
  HIPJIT_PORTABLE constexpr int bucket_limit(long size) const {
    const long limit = (size / items_per_bucket() + k_spare_buckets) / 4 * 4;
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
  unsigned* chunk_owners;  ///< The partition of each chunk: a run of tiles that one block counts.
  void* offsets;           ///< A partition has one for each bucket of each tile, and a last row.
  void* splitters;

  /// If not 0, the partitions are this many rows, and nothing has been set up on the device yet.
  long rows;
  long row_length;
  long wanted;

  Fanout fanout;
  int depth;
  int levels_left;  ///< This one included.
  int tiles_per_chunk;
  int lookahead;     ///< How many tiles ahead to prefetch: as many as the chip works on at once.
  int oversampling;  ///< Samples for each bucket.

  HIPJIT_PORTABLE constexpr Place target() const {
    return depth % 2 == 0 ? Place::scratch : Place::output;
  }
  HIPJIT_PORTABLE constexpr Place source() const {
    if (depth == 0) return Place::input;
    return depth % 2 == 0 ? Place::output : Place::scratch;
  }
};

/// The segments that start in one window of the positions and fit one tile together.
struct Window {
  long first_segment;
  long segments;
  long begin;
  long size;
};

/// Part of a merge, for one CPU thread.
struct MergeTask {
  long a;
  long a_end;
  long b;
  long b_end;
  long target;
  bool from_scratch;
};

/// One round of selection: each slice of each row yields its first `k` items.
struct Selection {
  long rows;
  long row_length;
  long slices;  ///< The last one of a row takes what is left over.
  long slice_length;
  long source_begin;
  long target_begin;
  int k;
  Place source;
  Place target;
};

}  // namespace hipjit::kernels::sort
