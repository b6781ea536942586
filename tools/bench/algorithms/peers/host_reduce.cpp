#include "peers/host_reduce.hpp"

#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

#include <execution>
#include <numeric>

namespace bench {

template <class T>
HostPeers<T> host_sums() {
  using In = const std::vector<T>&;
  return {{"Thrust OpenMP",
           [](In in, T* out) { *out = thrust::reduce(thrust::omp::par, in.begin(), in.end()); }},
          {"Thrust TBB",
           [](In in, T* out) { *out = thrust::reduce(thrust::tbb::par, in.begin(), in.end()); }},
          {"std parallel", [](In in, T* out) {
             *out = std::reduce(std::execution::par_unseq, in.begin(), in.end());
           }}};
}

template <class T>
HostPeers<T> host_scans() {
  using In = const std::vector<T>&;
  return {
      {"Thrust OpenMP",
       [](In in, T* out) { thrust::inclusive_scan(thrust::omp::par, in.begin(), in.end(), out); }},
      {"Thrust TBB",
       [](In in, T* out) { thrust::inclusive_scan(thrust::tbb::par, in.begin(), in.end(), out); }},
      {"std parallel",
       [](In in, T* out) { std::inclusive_scan(std::execution::par, in.begin(), in.end(), out); }}};
}

template HostPeers<unsigned> host_sums();
template HostPeers<unsigned> host_scans();
template HostPeers<float> host_sums();
template HostPeers<float> host_scans();

}  // namespace bench
