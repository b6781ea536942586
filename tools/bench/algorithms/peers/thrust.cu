#include <thrust/device_ptr.h>

#include <cub/device/device_histogram.cuh>

#include "caching_allocator.hpp"
#include "cuda.hpp"
#include "thrust_surface.hpp"

namespace bench {
namespace {

/// One type for both ways of allocating, so that each algorithm is compiled once.
struct Allocator {
  using value_type = char;

  CachingAllocator* cache;

  char* allocate(std::ptrdiff_t bytes) {
    if (cache) return cache->allocate(bytes);
    char* memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    return memory;
  }
  void deallocate(char* memory, std::size_t bytes) {
    if (cache) return cache->deallocate(memory, bytes);
    check(cudaFree(memory));
  }
};

auto policy(bool caches) {
  static auto* const cache = new CachingAllocator;
  return thrust::cuda::par(Allocator{caches ? cache : nullptr}).on(cuda_stream());
}

const auto k_wrap = [](auto* raw) { return thrust::device_pointer_cast(raw); };

}  // namespace

std::vector<SurfaceCall> thrust_surface(bool caches) {
  std::vector<SurfaceCall> calls = thrust_calls(policy(caches), k_wrap);
  // Thrust has no histogram, so CUB's stands in.
  Allocator allocator = policy(caches).get_allocator();
  calls.push_back(
      {"histogram", 4, [allocator](const SurfaceData& d) mutable {
         std::size_t bytes = 0;
         const auto run = [&](void* scratch) {
           check(cub::DeviceHistogram::HistogramEven(scratch, bytes, d.random, d.out, 251, 0, 1000,
                                                     static_cast<int>(d.count), cuda_stream()));
         };
         run(nullptr);
         char* const scratch = allocator.allocate(bytes);
         run(scratch);
         check(cudaStreamSynchronize(cuda_stream()));
         allocator.deallocate(scratch, bytes);
         return std::int64_t{0};
       }});
  return calls;
}

template <class T>
std::vector<StreamCall<T>> thrust_stream() {
  return stream_calls<T>(policy(true), k_wrap);
}
template std::vector<StreamCall<float>> thrust_stream();
template std::vector<StreamCall<double>> thrust_stream();

}  // namespace bench
