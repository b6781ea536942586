// Each kernel of the conformance suite checks its own results. A file's kernels run in order, on
// k_blocks blocks of k_threads threads, and share a buffer that starts as zeros.
#pragma once

constexpr int k_blocks = 3;
constexpr int k_threads = 256;

struct Report {
  int checks;
  int failed_line;
};

/// `one` is 1, and keeps the compiler from working the results out by itself.
#define CONFORMANCE(name) extern "C" __global__ void name(Report* report, void* buffer, int one)

#define CHECK(...)                                                    \
  do {                                                                \
    if (!(__VA_ARGS__)) atomicCAS(&report->failed_line, 0, __LINE__); \
    if (threadIdx.x == 0) atomicAdd(&report->checks, 1);              \
  } while (false)

#define CHECK_NEAR(value, expected, tolerance) \
  CHECK(fabs(double(value) - (expected)) <= (tolerance) * fabs(double(expected)))
