// Sorts rows that fit a tile, in one launch and with no scratch memory.
#pragma once

#include <hipjit/kernels/gpu/sort/tile/tile_sort.hpp>

namespace hipjit::kernels::sort {

template <class Data>
template <const TileConfig& config>
HIPJIT_INLINE void SortRows<Data>::execute() const {
  auto& sorter =
      dynamic_shared<TileSort<config.threads, config.items, Data>, config.shared_bytes()>();
  const Index begin = block_id() * block_items;
  const Tile tile = {begin, static_cast<int>(lesser<Index>(block_items, count - begin)),
                     Buffer::input, Buffer::output, begin};
  const Index later = begin + Index{prefetch_distance} * block_items;
  if (prefetch_distance != 0 && thread_id() == 0 && later + block_items <= count)
    data.keys.prefetch(Buffer::input, later, block_items);
  if constexpr (config.layout == TileLayout::packed_rows) {
    sorter.sort(data, tile, PackedRows(row_length));
  } else {
    sorter.sort(data, tile, OneSegment{tile.count});
  }
}

}  // namespace hipjit::kernels::sort
