#include "check.hpp"

CONFORMANCE(barriers_order_shared_memory) {
  __shared__ int tile[k_threads];
  const int thread = threadIdx.x;
  for (int round = 1; round <= 3 * one; ++round) {
    tile[thread] = blockIdx.x * 1000 + thread * round;
    __syncthreads();
    CHECK(tile[k_threads - 1 - thread] ==
          int(blockIdx.x) * 1000 + (k_threads - 1 - thread) * round);
    __syncthreads();
  }
}

template <int copy>
__device__ __noinline__ int block_sum(int value) {
  __shared__ int sums[k_threads];
  sums[threadIdx.x] = value;
  for (unsigned step = k_threads / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  __syncthreads();
  return sums[0];
}

CONFORMANCE(functions_have_their_own_shared_memory) {
  const int count = block_sum<0>(one);
  const int total = block_sum<1>(threadIdx.x);
  CHECK(count == k_threads && total == k_threads * (k_threads - 1) / 2);
}

CONFORMANCE(barriers_count_votes) {
  CHECK(__syncthreads_count(threadIdx.x % 4 == 0 ? 7 : 0) == k_threads / 4);
  CHECK(__syncthreads_or(threadIdx.x == 200) && !__syncthreads_or(one - 1));
  CHECK(__syncthreads_and(one) && !__syncthreads_and(threadIdx.x != 3));
}

CONFORMANCE(barriers_ignore_threads_that_have_returned) {
  __shared__ int message;
  if (threadIdx.x >= 128) return;
  if (threadIdx.x == 127) message = 41 + one;
  __syncthreads();
  CHECK(message == 42);
}

CONFORMANCE(threads_have_their_own_locals_and_parameters) {
  int own[16];
  for (int i = 0; i < 16; ++i) own[(i * one + threadIdx.x) % 16] = i + threadIdx.x;
  one += threadIdx.x;
  __syncthreads();
  CHECK(own[threadIdx.x % 16] == int(threadIdx.x) && one == int(threadIdx.x) + 1);
}

CONFORMANCE(a_running_block_can_be_waited_for) {
  __shared__ int ticket;
  int* const counter = static_cast<int*>(buffer);
  int* const totals = counter + 1;
  if (threadIdx.x == 0) {
    ticket = atomicAdd(counter, 1);
    int before = 0;
    while (ticket > 0 && (before = atomicAdd(totals + ticket - 1, 0)) == 0) {
#ifdef HIPJIT_PLATFORM_CPU
      __nanosleep(0);
#endif
    }
    __threadfence();
    atomicExch(totals + ticket, before + 10);
    CHECK(before == 10 * ticket);
  }
}
