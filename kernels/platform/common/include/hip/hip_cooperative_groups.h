// A block, its tiles, and the grid of a cooperative launch.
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

class grid_group {
 public:
  /// Whether the launch is cooperative, as sync() needs it to be.
  __device__ static bool is_valid() { return counter() != nullptr; }

  // The additions of all blocks come to 2^31, so the last one flips the top bit and leaves the
  // others at zero, where CUDA's driver expects them.
  __device__ static void sync() {
    assert(is_valid() && "this_grid().sync() needs a cooperative launch");
    if (!is_valid()) abort();
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      constexpr unsigned k_top_bit = 0x80000000;
      __threadfence();
      const unsigned before =
          atomicAdd(counter(), block_rank() == 0 ? k_top_bit - (unsigned(num_blocks()) - 1) : 1U);
      while (((before ^ atomicAdd(counter(), 0U)) & k_top_bit) == 0) __nanosleep(0);
      __threadfence();
    }
    __syncthreads();
  }

  __device__ static unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  __device__ static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned long long size() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static dim3 group_dim() { return {gridDim.x, gridDim.y, gridDim.z}; }

 private:
  __device__ static unsigned* counter() {
#ifdef HIPJIT_PLATFORM_CPU
    return hipjit::cpu::state.work->grid_barrier;
#else
    // The driver passes the address of two words, of which the second is the counter.
    unsigned high, low;
    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    auto* words = reinterpret_cast<unsigned*>(static_cast<unsigned long long>(high) << 32 | low);
    return words != nullptr ? words + 1 : nullptr;
#endif
  }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }

template <unsigned width, class Parent>
__device__ thread_block_tile<width, Parent> tiled_partition(const Parent&) {
  return {};
}

template <class Group>
__device__ void sync(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
