#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "cuda.hpp"
#include "sort.hpp"

namespace bench {

Action cub_segmented_sort(const FloatPairs& in, const FloatPairs& out,
                          const Buffer<std::int32_t>& offsets) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::StableSortPairs(
        scratch, bytes, in.keys.data(), out.keys.data(), in.values.data(), out.values.data(),
        static_cast<int>(in.keys.size()), static_cast<int>(offsets.size() - 1), offsets.data(),
        offsets.data() + 1, cuda_stream());
  });
}

Action cub_segmented_radix_sort(const FloatPairs& in, const FloatPairs& out,
                                const Buffer<std::int32_t>& offsets) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedRadixSort::SortPairs(
        scratch, bytes, in.keys.data(), out.keys.data(), in.values.data(), out.values.data(),
        static_cast<int>(in.keys.size()), static_cast<int>(offsets.size() - 1), offsets.data(),
        offsets.data() + 1, 0, 32, cuda_stream());
  });
}

}  // namespace bench
