#include "peers/host_sort.hpp"

#include <thrust/sort.h>
#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

#include <algorithm>
#include <execution>

namespace bench {
namespace {

/// Thrust takes its radix path only for its own functor.
template <class T, class Less>
using ThrustLess = std::conditional_t<std::is_same_v<Less, OpaqueLess>, Less, thrust::less<T>>;

}  // namespace

template <class T, class Less>
HostSorts<T> host_sorts() {
  const auto with_thrust = [](auto policy) {
    return [policy](std::vector<T>& items) {
      thrust::sort(policy, items.data(), items.data() + items.size(), ThrustLess<T, Less>());
    };
  };
  return {{"Thrust OpenMP", with_thrust(thrust::omp::par)},
          {"Thrust TBB", with_thrust(thrust::tbb::par)},
          {"std::sort", [](std::vector<T>& items) {
             std::sort(std::execution::par, items.begin(), items.end(), Less());
           }}};
}

template HostSorts<std::uint32_t> host_sorts<std::uint32_t, std::less<>>();
template HostSorts<std::uint64_t> host_sorts<std::uint64_t, std::less<>>();
template HostSorts<std::int16_t> host_sorts<std::int16_t, std::less<>>();
template HostSorts<double> host_sorts<double, std::less<>>();
template HostSorts<float> host_sorts<float, std::less<>>();
template HostSorts<std::uint32_t> host_sorts<std::uint32_t, OpaqueLess>();
template HostSorts<Record<16>> host_sorts<Record<16>, OpaqueLess>();

}  // namespace bench
