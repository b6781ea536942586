#include <thrust/system/omp/execution_policy.h>
#include <thrust/system/tbb/execution_policy.h>

#include <algorithm>
#include <execution>
#include <numeric>

#include "peers/thrust_surface.hpp"

namespace bench {
namespace {

const auto at = [](int* raw) { return raw; };

/// The calls of calls.hpp that the standard library has.
std::vector<SurfaceCall> standard_calls() {
  const auto policy = std::execution::par_unseq;
  const auto is_low = [](int a) { return a < 500; };
  const auto is_rare = [](int a) { return a == 1000; };
  const auto low_bits = [](int a) { return a & 7; };
  const std::plus<> sum;
  std::vector<SurfaceCall> calls;

  namespace library = std;
  BENCH_WRITE("copy", 8, copy(policy, x, x + n, o));
  BENCH_WRITE("fill", 4, fill(policy, o, o + n, 7));
  BENCH_WRITE("generate", 4, generate(policy, o, o + n, Seven{}));
  BENCH_WRITE("transform", 12,
              transform(policy, x, x + n, y, o, [](int a, int b) { return a * b + 3; }));
  BENCH_CHANGE("for_each", 8, random, for_each(policy, w, w + n, [](int& a) { a += 3; }));
  BENCH_CHANGE("replace_if", 6, random, replace_if(policy, w, w + n, is_low, 7));
  BENCH_CHANGE("reverse", 8, random, reverse(policy, w, w + n));
  BENCH_WRITE("adjacent_difference", 8, adjacent_difference(policy, x, x + n, o));
  BENCH_ASK("reduce", 4, reduce(policy, x, x + n, 0U));
  BENCH_ASK("transform_reduce", 4, transform_reduce(policy, x, x + n, 0, sum, low_bits));
  BENCH_ASK("inner_product", 8, transform_reduce(policy, x, x + n, y, 0U));
  BENCH_ASK("count_if", 4, count_if(policy, x, x + n, is_low));
  BENCH_ASK("min_element", 4, min_element(policy, p, p + n) - p);
  BENCH_ASK("max_element", 4, max_element(policy, p, p + n) - p);
  BENCH_ASK("minmax_element", 4, minmax_element(policy, p, p + n).second - p);
  BENCH_ASK("find, early", 0, find(policy, x, x + n, 7) - x);
  BENCH_ASK("find_if", 4, find_if(policy, x, x + n, is_rare) - x);
  BENCH_ASK("any_of", 4, any_of(policy, x, x + n, is_rare));
  BENCH_ASK("all_of", 4, all_of(policy, x, x + n, [](int a) { return a < 1000; }));
  BENCH_ASK("is_sorted", 4, is_sorted(policy, k, k + n));
  BENCH_WRITE("inclusive_scan", 8, inclusive_scan(policy, x, x + n, o));
  BENCH_WRITE("exclusive_scan", 8, exclusive_scan(policy, x, x + n, o, 0));
  BENCH_WRITE("transform_inclusive_scan", 8,
              transform_inclusive_scan(policy, x, x + n, o, sum, low_bits));
  BENCH_WRITE("transform_exclusive_scan", 8,
              transform_exclusive_scan(policy, x, x + n, o, 0, sum, low_bits));
  BENCH_ASK("copy_if", 6, copy_if(policy, x, x + n, o, is_low) - o);
  BENCH_CALL("remove_if", 6, random, true, remove_if(policy, w, w + n, is_low) - w);
  BENCH_ASK("partition_copy", 8, partition_copy(policy, x, x + n, o, o2, is_low).first - o);
  BENCH_CALL("stable_partition", 8, random, false, stable_partition(policy, w, w + n, is_low) - w);
  BENCH_CALL("unique", 5, sorted, true, unique(policy, w, w + n) - w);
  BENCH_ASK("unique_copy", 5, unique_copy(policy, k, k + n, o) - o);
  BENCH_CHANGE("sort", 8, shuffled, sort(policy, w, w + n));
  BENCH_CHANGE("stable_sort", 8, random, stable_sort(policy, w, w + n));
  BENCH_WRITE("merge", 8, merge(policy, k, k + n / 2, k + 100, k + 100 + n / 2, o));
  BENCH_WRITE("top_k", 4, partial_sort_copy(p, p + n, o, o + k_surface_top));
  return calls;
}

SurfaceCall openmp_histogram() {
  return {"histogram", 4, [](const SurfaceData& d) {
            int* const bins = d.out;
            std::fill_n(bins, 250, 0);
#pragma omp parallel for reduction(+ : bins[ : 250]) if (d.count > 20'000)
            for (std::int64_t i = 0; i < d.count; ++i) {
              if (d.random[i] >= 0 && d.random[i] < 1000) ++bins[d.random[i] / 4];
            }
            return std::int64_t{0};
          }};
}

}  // namespace

std::vector<Surface> host_surfaces() {
  return {{"serial", thrust_calls(thrust::cpp::par, at)},
          {"OpenMP", thrust_calls(thrust::omp::par, at)},
          {"TBB", thrust_calls(thrust::tbb::par, at)},
          {"std", standard_calls()},
          {"loop", {openmp_histogram()}}};
}

}  // namespace bench
