// The surface as Thrust spells it, for any of its back ends.
#pragma once

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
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

namespace bench {
namespace library = thrust;
}

#include "../surface/calls.hpp"

namespace bench {

struct Seven {
  _CCCL_HOST_DEVICE int operator()() const { return 7; }
};

/// Thrust has neither argsort nor top-k, so its users sort a copy.
template <class Policy, class Wrap>
std::vector<SurfaceCall> thrust_calls(Policy policy, Wrap at) {
  std::vector<SurfaceCall> calls = surface_calls(policy, at, Seven{});
  calls.push_back({"argsort", 8, [=](const SurfaceData& d) {
                     thrust::copy_n(policy, at(d.random), d.count, at(d.spare));
                     thrust::sequence(policy, at(d.out), at(d.out + d.count));
                     thrust::stable_sort_by_key(policy, at(d.spare), at(d.spare + d.count),
                                                at(d.out));
                     return std::int64_t{0};
                   }});
  calls.push_back({"top_k", 4, [=](const SurfaceData& d) {
                     thrust::copy_n(policy, at(d.shuffled), d.count, at(d.spare));
                     thrust::sort(policy, at(d.spare), at(d.spare + d.count));
                     thrust::copy_n(policy, at(d.spare), k_surface_top, at(d.out));
                     return std::int64_t{0};
                   }});
  return calls;
}

}  // namespace bench
