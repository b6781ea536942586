#include <hip/hip_cooperative_groups.h>

#include "check.hpp"

static_assert(warpSize == 32 || warpSize == 64, "warpSize is a constant");
constexpr unsigned long long k_all_lanes = ~0ULL >> (64 - warpSize);

CONFORMANCE(shuffles_move_values) {
  const int thread = threadIdx.x * one, lane = thread % warpSize, first = thread - lane;
  CHECK(int(__lane_id()) == lane);
  CHECK(__shfl(thread, 5) == first + 5);
  CHECK(__shfl(thread, lane + 1) == first + (lane + 1) % warpSize);
  CHECK(__shfl_up(thread, 3) == (lane < 3 ? thread : thread - 3));
  CHECK(__shfl_down(thread, 3) == (lane + 3 >= warpSize ? thread : thread + 3));
  CHECK(__shfl_xor(thread, 17) == (thread ^ 17));
}

CONFORMANCE(shuffles_stay_within_their_width) {
  const int thread = threadIdx.x * one;
  CHECK(__shfl(thread, 10, 8) == thread / 8 * 8 + 2);
  CHECK(__shfl_up(thread, 2, 16) == (thread % 16 < 2 ? thread : thread - 2));
  CHECK(__shfl_down(thread, 2, 4) == (thread % 4 >= 2 ? thread : thread + 2));
  CHECK(__shfl_xor(thread, 4, 4) == (thread & ~4));
}

CONFORMANCE(shuffles_carry_every_type) {
  const int thread = threadIdx.x * one, other = thread ^ 1;
  CHECK(__shfl_xor(thread + 0.5f, 1) == other + 0.5f);
  CHECK(__shfl_xor(thread / 3.0, 1) == other / 3.0);
  CHECK(__shfl_xor((1ULL << 40) * thread + 9, 1) == (1ULL << 40) * other + 9);
  CHECK(__shfl_xor(-(1L << 40) * thread, 1) == -(1L << 40) * other);
}

CONFORMANCE(ballots_have_64_bits) {
  const int lane = threadIdx.x % warpSize;
  static_assert(sizeof(__ballot(1)) == 8, "");
  CHECK(__ballot(one) == k_all_lanes);
  CHECK(__ballot(lane % 2 * 6) == (0xaaaaaaaaaaaaaaaa & k_all_lanes));
  CHECK(__ballot(lane == warpSize - 1) == 1ULL << (warpSize - 1));
  CHECK(__any(lane == 7) && !__any(lane < one - 1));
  CHECK(__all(lane >= one - 1) && !__all(lane != warpSize - 1));
}

CONFORMANCE(votes_count_only_the_active_lanes) {
  const int lane = threadIdx.x % warpSize;
  unsigned long long together = 0;
  if (lane < 10 * one) together = __ballot(1);
  __syncwarp();
  CHECK(__ballot(1) == k_all_lanes);
  CHECK(together == (lane < 10 ? 0x3ff : 0));
}

CONFORMANCE(blocks_split_into_tiles) {
  const auto block = cooperative_groups::this_thread_block();
  const auto tile = cooperative_groups::tiled_partition<32>(block);
  const auto part = cooperative_groups::tiled_partition<8>(block);
  const int thread = block.thread_rank() * one;
  block.sync();
  CHECK(block.size() == k_threads && int(tile.thread_rank()) == thread % 32);
  CHECK(tile.shfl(thread, 3) == thread / 32 * 32 + 3 && part.shfl(thread, 3) == thread / 8 * 8 + 3);
  CHECK(part.shfl_down(thread, 1) == (thread % 8 == 7 ? thread : thread + 1));
}

CONFORMANCE(cuda_spellings_work) {
  __shared__ int box[k_threads];
  int sum = one;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffffffu, sum, step, 32);
  CHECK(sum == 32);
  box[threadIdx.x] = threadIdx.x;
  __syncwarp();
  CHECK(box[threadIdx.x ^ 9] == int(threadIdx.x ^ 9));
}
