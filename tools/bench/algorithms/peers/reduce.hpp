// CUB's and Thrust's reductions and scans, each in its best form: 32-bit counts, scratch in hand.
#pragma once

#include "device.hpp"

namespace bench {

// Each peer sees these as its own types: __half, complex<double>, and a struct with a sum.
struct Half {
  std::uint16_t bits;
};
struct alignas(16) Complex {
  double real, imag;
};
struct Triple {
  std::int32_t x, y, z;
};

template <class T>
Action cub_sum(const T* in, int count, T* out);
template <class T>
Action cub_scan(const T* in, int count, T* out);
Action cub_argmax(const float* in, int count, float* value, std::int64_t* position);

Action cub_sum_rows(const float* in, int rows, int length, float* out);
Action cub_scan_rows(const float* in, int rows, int length, float* out);
Action cub_sum_segments(const float* in, const int* offsets, int segments, float* out);
Action cub_scan_by_key(const int* keys, const float* in, int count, float* out);
Action cub_sum_by_key(const int* keys, const float* in, int count, int* keys_out, float* out,
                      int* groups);

Action thrust_sum(const Buffer<std::uint32_t>& in, std::uint32_t* host_result, bool caches);
Action thrust_scan(const Buffer<std::uint32_t>& in, const Buffer<std::uint32_t>& out, bool caches);

}  // namespace bench
