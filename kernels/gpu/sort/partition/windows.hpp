// The start of a sort of uneven segments: short ones are sorted at once, many to a tile, and long
// ones are queued for the levels.
//
// Offsets that fall are never followed, and no queue can overflow.
#pragma once

#include <hipjit/kernels/gpu/sort/partition/route.hpp>
#include <hipjit/kernels/gpu/sort/tile/tile_sort.hpp>
#include <hipjit/kernels/operands/sort/segments.hpp>

namespace hipjit::kernels::sort {

template <class Segments>
template <const BlockConfig& config>
HIPJIT_INLINE void FindWindows<Segments>::execute() const {
  let_next_kernel_start();
  const Index index = block_id() * config.threads + thread_id();
  const Index start = index * width;
  const Index items = segments.items;
  if (start >= items) return;
  const Index first = segments.before(start);
  Index last = segments.before(lesser(start + width, items));

  Window window = {};
  if (first < last) {
    const auto begin = segments.start(first);
    const auto last_begin = segments.start(last - 1);
    auto end = segments.start(last);
    if (start <= begin && begin <= last_begin && last_begin < start + width && last_begin <= end) {
      if (end - begin > queues.leaf_capacity) {
        const auto size = static_cast<unsigned long>(end - last_begin);
        if (fetch_add(&queues.counters->listed_items, size) + size <=
            static_cast<unsigned long>(items)) {
          route(queues, last_begin, end - last_begin, wanted, Buffer::input);
        }
        end = last_begin;
        --last;
      }
      window = {first, last - first, begin, end - begin};
    }
  }
  windows[index] = window;
}

template <class Data, class Segments>
template <const TileConfig& config>
HIPJIT_INLINE void SortWindows<Data, Segments>::execute() const {
  await_earlier_kernel();
  let_next_kernel_start();
  struct Storage {
    TileSort<config.threads, config.items, Data> sorter;
    PackedSegments<config.threads * config.items> layout;
    bool is_malformed;
  };
  auto& shared = dynamic_shared<Storage, config.shared_bytes()>();
  const Window window = windows[block_id()];
  if (window.size == 0) return;

  shared.layout.template clear<config.threads>();
  if (thread_id() == 0) shared.is_malformed = false;
  block_barrier();
  for (Index i = thread_id(); i < window.segments; i += config.threads) {
    const Index begin = segments.start(window.first_segment + i) - window.begin;
    const Index end = segments.start(window.first_segment + i + 1) - window.begin;
    if (begin < 0 || end < begin || end > window.size) {
      shared.is_malformed = true;
    } else {
      shared.layout.mark({static_cast<int>(begin), static_cast<int>(end)});
    }
  }
  block_barrier();
  if (shared.is_malformed) return;
  shared.sorter.sort(
      data, {window.begin, static_cast<int>(window.size), Buffer::input, Buffer::output, 0},
      shared.layout);
}

}  // namespace hipjit::kernels::sort
