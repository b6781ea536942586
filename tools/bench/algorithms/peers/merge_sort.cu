#include <cub/device/device_merge_sort.cuh>

#include "cuda.hpp"
#include "sort.hpp"

namespace bench {
namespace {

template <Fields Compared>
struct RecordLess {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    if (Compared == Fields::weight) return a.weight < b.weight;
    return a.group != b.group ? a.group < b.group : a.weight < b.weight;
  }
};

template <class Key, class Less>
Action merge_sort(const Buffer<Key>& in, const Buffer<Key>& out, Less less) {
  return with_scratch([=](void* scratch, std::size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeysCopy(
        scratch, bytes, in.data(), out.data(), static_cast<int>(in.size()), less, cuda_stream());
  });
}

}  // namespace

template <class Key>
Action cub_merge_sort(const Buffer<Key>& in, const Buffer<Key>& out) {
  return merge_sort(in, out, cuda::std::less<Key>());
}

template <int Bytes, Fields Compared>
Action cub_merge_sort(const Buffer<Record<Bytes>>& in, const Buffer<Record<Bytes>>& out) {
  return merge_sort(in, out, RecordLess<Compared>());
}

template <int Bytes>
using Records = const Buffer<Record<Bytes>>&;

template Action cub_merge_sort(const Buffer<std::uint32_t>&, const Buffer<std::uint32_t>&);
template Action cub_merge_sort(const Buffer<std::uint64_t>&, const Buffer<std::uint64_t>&);
template Action cub_merge_sort<12, Fields::group_and_weight>(Records<12>, Records<12>);
template Action cub_merge_sort<16, Fields::weight>(Records<16>, Records<16>);
template Action cub_merge_sort<16, Fields::group_and_weight>(Records<16>, Records<16>);
template Action cub_merge_sort<64, Fields::group_and_weight>(Records<64>, Records<64>);

}  // namespace bench
