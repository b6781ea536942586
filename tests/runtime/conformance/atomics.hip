#include "check.hpp"

constexpr int k_all = k_blocks * k_threads;

struct Totals {
  int sum, difference, least, greatest, swapped, exchanged, seen;
  unsigned bits, parity, cleared, wrapped_up, wrapped_down;
  unsigned long long wide_sum, wide_greatest;
  float real_sum, real_greatest;
  double precise_sum, precise_least;
};

CONFORMANCE(every_thread_updates) {
  Totals& totals = *static_cast<Totals*>(buffer);
  const int id = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&totals.sum, id);
  atomicSub(&totals.difference, 2);
  atomicMin(&totals.least, -id);
  atomicMax(&totals.greatest, id);
  atomicAdd(&totals.seen, atomicExch(&totals.exchanged, id + 1));
  atomicOr(&totals.bits, 1U << id % 20);
  atomicXor(&totals.parity, id == 5 ? 6U : 1U);
  atomicInc(&totals.wrapped_up, 99U);
  atomicDec(&totals.wrapped_down, 99U);
  atomicAdd(&totals.wide_sum, 1ULL << 33);
  atomicMax(&totals.wide_greatest, (1ULL << 33) * id);
  atomicAdd(&totals.real_sum, 0.25f);
  atomicMax(&totals.real_greatest, id * 0.5f);
  atomicAdd(&totals.precise_sum, 1e10);
  atomicMin(&totals.precise_least, id * -0.5);
  if (threadIdx.x % 16 == 0) {
    for (int old = 0, seen; (seen = atomicCAS(&totals.swapped, old, old + 3)) != old;) old = seen;
  }
  CHECK(atomicAnd(&totals.cleared, 0xf0U) == 0);
}

CONFORMANCE(no_update_is_lost) {
  const Totals& totals = *static_cast<Totals*>(buffer);
  CHECK(totals.sum == k_all * (k_all - 1) / 2 && totals.difference == -2 * k_all);
  CHECK(totals.least == 1 - k_all && totals.greatest == k_all - 1);
  CHECK(totals.seen + totals.exchanged == k_all * (k_all + 1) / 2);
  CHECK(totals.bits == 0xfffff && totals.parity == 7 && totals.swapped == 3 * k_all / 16);
  CHECK(totals.wrapped_up == k_all % 100 && totals.wrapped_down == 100 - k_all % 100);
  CHECK(totals.wide_sum >> 33 == k_all && totals.wide_greatest >> 33 == k_all - 1);
  CHECK(totals.real_sum == k_all / 4 && totals.real_greatest == (k_all - 1) * 0.5f);
  CHECK(totals.precise_sum == k_all * 1e10 && totals.precise_least == (k_all - one) * -0.5);
}

CONFORMANCE(shared_memory_takes_atomics) {
  __shared__ int bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  CHECK(atomicAdd(&bins[threadIdx.x % 4], one) < k_threads / 4);
  __syncthreads();
  CHECK(bins[threadIdx.x % 4] == k_threads / 4);
}
