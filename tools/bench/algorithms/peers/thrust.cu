#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>
#include <thrust/zip_function.h>

#include <cub/device/device_histogram.cuh>

namespace bench {
namespace library = thrust;
}

#include "../surface_calls.hpp"
#include "caching_allocator.hpp"
#include "cuda.hpp"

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

struct Seven {
  __host__ __device__ int operator()() const { return 7; }
};

}  // namespace

std::vector<SurfaceCall> thrust_surface(bool caches) {
  std::vector<SurfaceCall> calls = surface_calls(policy(caches), k_wrap, Seven{});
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
