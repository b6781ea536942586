#include <cuda_fp16.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cuda/std/complex>

#include "caching_allocator.hpp"
#include "cuda.hpp"
#include "reduce.hpp"

namespace bench {

__host__ __device__ Triple operator+(const Triple& a, const Triple& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

namespace {

template <class T>
using Native = std::conditional_t<
    std::is_same_v<T, Half>, __half,
    std::conditional_t<std::is_same_v<T, Complex>, cuda::std::complex<double>, T>>;

template <class T>
auto* native(const T* pointer) {
  return reinterpret_cast<Native<T>*>(const_cast<T*>(pointer));
}

struct Times {
  int factor;
  __host__ __device__ int operator()(int index) const { return index * factor; }
};

struct Over {
  unsigned divisor;
  __host__ __device__ unsigned operator()(unsigned index) const { return index / divisor; }
};

template <class Call>
Action with_allocator(bool caches, Call call) {
  if (!caches) return [call] { call(thrust::device); };
  return [call, allocator = std::make_shared<CachingAllocator>()] {
    call(thrust::cuda::par(*allocator));
  };
}

}  // namespace

template <class T>
Action cub_sum(const T* in, int count, T* out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, native(in), native(out), count, cuda_stream());
  });
}

template <class T>
Action cub_scan(const T* in, int count, T* out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, native(in), native(out), count,
                                         cuda_stream());
  });
}

#define BENCH_INSTANTIATE(T)                  \
  template Action cub_sum(const T*, int, T*); \
  template Action cub_scan(const T*, int, T*)
BENCH_INSTANTIATE(std::int8_t);
BENCH_INSTANTIATE(std::int32_t);
BENCH_INSTANTIATE(float);
BENCH_INSTANTIATE(double);
BENCH_INSTANTIATE(Half);
BENCH_INSTANTIATE(Complex);
BENCH_INSTANTIATE(Triple);

Action cub_argmax(const float* in, int count, float* value, std::int64_t* position) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ArgMax(scratch, bytes, in, value, position, count, cuda_stream());
  });
}

Action cub_sum_rows(const float* in, int rows, int length, float* out) {
  const auto offsets =
      thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Times{length});
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, rows, offsets, offsets + 1,
                                           cuda_stream());
  });
}

Action cub_scan_rows(const float* in, int rows, int length, float* out) {
  const auto keys = thrust::make_transform_iterator(thrust::counting_iterator<unsigned>(0),
                                                    Over{static_cast<unsigned>(length)});
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, in, out, rows * length,
                                              cuda::std::equal_to<>(), cuda_stream());
  });
}

Action cub_sum_segments(const float* in, const int* offsets, int segments, float* out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, segments, offsets, offsets + 1,
                                           cuda_stream());
  });
}

Action cub_scan_by_key(const int* keys, const float* in, int count, float* out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, in, out, count,
                                              cuda::std::equal_to<>(), cuda_stream());
  });
}

Action cub_sum_by_key(const int* keys, const float* in, int count, int* keys_out, float* out,
                      int* groups) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys, keys_out, in, out, groups,
                                          cuda::std::plus<>(), count, cuda_stream());
  });
}

Action thrust_sum(const Buffer<std::uint32_t>& in, std::uint32_t* host_result, bool caches) {
  return with_allocator(
      caches, [=](auto policy) { *host_result = thrust::reduce(policy, in.data(), in.end()); });
}

Action thrust_scan(const Buffer<std::uint32_t>& in, const Buffer<std::uint32_t>& out, bool caches) {
  return with_allocator(caches, [=](auto policy) {
    thrust::inclusive_scan(policy, in.data(), in.end(), out.data());
  });
}

}  // namespace bench
