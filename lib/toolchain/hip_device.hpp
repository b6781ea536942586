// HIP 5's hipDeviceProp_t, declared here so that hipjit builds without HIP's headers. Later
// versions still fill in this layout under the unsuffixed symbol hipGetDeviceProperties.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hipjit {

struct HipProperties {
  char name[256];
  std::size_t total_memory, shared_memory_per_block;
  std::uint32_t registers, warp_size, max_threads_per_block;
  std::array<std::uint32_t, 3> max_block, max_grid;
  char clocks_and_versions[28];
  std::uint32_t multiprocessors, l2_cache_size, max_threads_per_multiprocessor;
  char modes_and_bus[28];
  std::size_t shared_memory_per_multiprocessor;
  char flags[12];
  char target[256];
  char rest[1024];
};
static_assert(offsetof(HipProperties, shared_memory_per_multiprocessor) == 376);
static_assert(offsetof(HipProperties, target) == 396);

}  // namespace hipjit
