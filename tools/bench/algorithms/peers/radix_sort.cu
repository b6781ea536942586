#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include <cub/device/device_radix_sort.cuh>

#include "caching_allocator.hpp"
#include "cuda.hpp"
#include "sort.hpp"

namespace bench {
namespace {

struct Weight {
  __host__ __device__ cuda::std::tuple<float&> operator()(Record<16>& record) const {
    return {record.weight};
  }
};

struct GroupAndWeight {
  __host__ __device__ cuda::std::tuple<std::int32_t&, float&> operator()(Record<16>& record) const {
    return {record.group, record.weight};
  }
};

template <class Decomposer>
Action sort_decomposed(const Buffer<Record<16>>& in, const Buffer<Record<16>>& out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in.data(), out.data(),
                                          static_cast<int>(in.size()), Decomposer(), cuda_stream());
  });
}

}  // namespace

template <class Key>
Action cub_radix_sort(const Buffer<Key>& in, const Buffer<Key>& out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, in.data(), out.data(),
                                          static_cast<int>(in.size()), 0, 8 * sizeof(Key),
                                          cuda_stream());
  });
}

template Action cub_radix_sort(const Buffer<std::uint8_t>&, const Buffer<std::uint8_t>&);
template Action cub_radix_sort(const Buffer<std::int16_t>&, const Buffer<std::int16_t>&);
template Action cub_radix_sort(const Buffer<std::uint32_t>&, const Buffer<std::uint32_t>&);
template Action cub_radix_sort(const Buffer<std::uint64_t>&, const Buffer<std::uint64_t>&);
template Action cub_radix_sort(const Buffer<float>&, const Buffer<float>&);
template Action cub_radix_sort(const Buffer<double>&, const Buffer<double>&);

Action cub_radix_sort(const IntegerPairs& in, const IntegerPairs& out) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, in.keys.data(), out.keys.data(),
                                           in.values.data(), out.values.data(),
                                           static_cast<int>(in.keys.size()), 0, 32, cuda_stream());
  });
}

Action cub_radix_sort(const Buffer<Record<16>>& in, const Buffer<Record<16>>& out, Fields fields) {
  return fields == Fields::weight ? sort_decomposed<Weight>(in, out)
                                  : sort_decomposed<GroupAndWeight>(in, out);
}

Action thrust_sort(const Buffer<std::uint32_t>& keys, Allocator allocator) {
  if (allocator == Allocator::standard) {
    return [=] { thrust::sort(thrust::device, keys.data(), keys.end()); };
  }
  return [keys, cache = std::make_shared<CachingAllocator>()] {
    thrust::sort(thrust::cuda::par(*cache), keys.data(), keys.end());
  };
}

}  // namespace bench
