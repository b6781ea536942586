#include <hipjit/hipjit.hpp>

#include <algorithm>
#include <thread>

#include "rows.hpp"

namespace bench {
namespace {

constexpr const char* k_source = R"(
extern "C" __global__ void triad(double* a, const double* b, const double* c, double scalar, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] = b[i] + scalar * c[i];
}
extern "C" __global__ void barriers(int* out, int rounds) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) sum += __syncthreads_or(threadIdx.x == 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
extern "C" __global__ void shuffles(int* out, int rounds) {
  int sum = 0;
  for (int i = 0; i < rounds; ++i) sum = __shfl_xor(sum, 1) + 1;
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
})";

constexpr int k_block = 256;

hipjit::Kernel kernel(const char* name) {
  return hipjit::compile(k_source, {}, {hipjit::Device("cpu")}).kernel(name);
}

void time_triad(Trial& trial, int count) {
  const hipjit::Device cpu("cpu");
  hipjit::device_vector<double> a(count, cpu);
  const hipjit::device_vector<double> b(count, 1, cpu), c(count, 2, cpu);
  const hipjit::Kernel triad = kernel("triad");
  const auto all_equal = [&](double value) {
    return std::count(a.begin().get(), a.end().get(), value) == count;
  };
  const auto launch = [&] {
    triad.launch((count + k_block - 1) / k_block, k_block, a.data(), b.data(), c.data(), 3.0,
                 count);
  };
  // New arrays take tens of milliseconds to reach full speed, which the peer would be spared.
  for (double seconds = 0; seconds < 0.1;) seconds += wall_clock(launch);
  trial.time(k_hipjit, wall_clock, launch);
  trial.check(all_equal(7), "hipjit's result");
  trial.time("OpenMP", wall_clock,
             [&] { openmp_triad(a.data().get(), b.data().get(), c.data().get(), 4.0, count); });
  trial.check(all_equal(9), "OpenMP's result");
  // Its threads go on spinning, which would slow the next case.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
}

}  // namespace

void add_cpu_rows(Suite& suite) {
  Row& triad = suite.row("triad", "CPU triad without barriers");
  for (const int count : {1 << 14, 100'003, 1 << 20, 1 << 25}) {
    triad.add({"triad", "double", std::uint64_t(count), 3 * sizeof(double) * count},
              [count](Trial& trial) { time_triad(trial, count); });
  }

  static constexpr int k_blocks = 64, k_rounds = 64;
  Row& stops = suite.row("stops", "CPU threads passing a barrier or a shuffle", Weight::extra);
  for (const char* name : {"barriers", "shuffles"}) {
    stops.add({name, "int32", k_blocks * k_block * k_rounds}, [name](Trial& trial) {
      std::vector<int> out(k_blocks);
      const hipjit::Kernel stopping = kernel(name);
      trial.time(k_hipjit, wall_clock,
                 [&] { stopping.launch(k_blocks, k_block, out.data(), k_rounds); });
      trial.check(out == std::vector<int>(k_blocks, k_rounds), "every round was counted");
    });
  }
}

}  // namespace bench
