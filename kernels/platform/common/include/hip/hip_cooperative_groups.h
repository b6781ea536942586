// The groups that need no cooperative launch: a block, and its tiles.
#pragma once

namespace cooperative_groups {

class thread_block {
 public:
  __device__ static void sync() { __syncthreads(); }
  __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  __device__ static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  __device__ static dim3 group_dim() { return {blockDim.x, blockDim.y, blockDim.z}; }
};

template <unsigned width, class Parent = thread_block>
class thread_block_tile {
  static_assert(width > 0 && width <= warpSize && (width & (width - 1)) == 0,
                "a tile's size is a power of two, up to warpSize");

 public:
  thread_block_tile() = default;
  template <class Other>
  __device__ thread_block_tile(thread_block_tile<width, Other>) {}

  __device__ static void sync() { __syncwarp(lanes()); }
  __device__ static constexpr unsigned size() { return width; }
  __device__ static constexpr unsigned num_threads() { return width; }
  __device__ static unsigned thread_rank() { return thread_block::thread_rank() % width; }
  __device__ static unsigned meta_group_rank() { return Parent::thread_rank() / width; }
  __device__ static unsigned meta_group_size() { return (Parent::size() + width - 1) / width; }

#define HIPJIT_TILE_SHUFFLE(name, Operand)                     \
  template <class Value>                                       \
  __device__ static Value name(Value value, Operand operand) { \
    return __##name##_sync(lanes(), value, operand, width);    \
  }
  HIPJIT_TILE_SHUFFLE(shfl, int)
  HIPJIT_TILE_SHUFFLE(shfl_up, unsigned)
  HIPJIT_TILE_SHUFFLE(shfl_down, unsigned)
  HIPJIT_TILE_SHUFFLE(shfl_xor, int)
#undef HIPJIT_TILE_SHUFFLE

  __device__ static unsigned long long ballot(int vote) {
    return (__ballot_sync(lanes(), vote) & lanes()) >> first_lane();
  }
  __device__ static int any(int vote) { return ballot(vote) != 0; }
  __device__ static int all(int vote) { return ballot(!vote) == 0; }

 private:
  __device__ static unsigned first_lane() { return __lane_id() - thread_rank(); }
  __device__ static unsigned long long lanes() { return ~0ULL >> (64 - width) << first_lane(); }
};

__device__ inline thread_block this_thread_block() { return {}; }

template <unsigned width, class Parent>
__device__ thread_block_tile<width, Parent> tiled_partition(const Parent&) {
  return {};
}

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
