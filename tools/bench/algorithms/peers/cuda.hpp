// Shared by the files that nvcc compiles.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

#include "device.hpp"

namespace bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline cudaStream_t cuda_stream() { return static_cast<cudaStream_t>(stream()); }

/// Turns a CUB call, `call(scratch, bytes)`, into an action whose scratch is already allocated.
template <class Call>
Action with_scratch(Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes));
  return [call, bytes, scratch = allocate(bytes)]() mutable { check(call(scratch.get(), bytes)); };
}

}  // namespace bench
