// Included where `bench::library` names hipjit or thrust, so both get the very same source.
#pragma once

#include "work.hpp"

namespace bench {

// Both take the library's policy, and the function that makes its iterator from a raw pointer.

/// BabelStream's kernels.
template <class T, class Policy, class Wrap>
std::vector<StreamCall<T>> stream_calls(Policy policy, Wrap at) {
  using namespace library::placeholders;
  std::vector<StreamCall<T>> calls;
  const auto add = [&](const char* name, int arrays, auto call) {
    calls.push_back({name, arrays, [=](const StreamData<T>& d) {
                       return static_cast<T>(call(at(d.a), at(d.b), at(d.c), d.scalar, d.count));
                     }});
  };
  const auto zipped = [=](auto inputs, std::int64_t n, auto out, auto op) {
    library::transform(policy, inputs, inputs + n, out, library::make_zip_function(op));
    return 0;
  };
  add("copy", 2, [=](auto a, auto, auto c, T, auto n) {
    library::copy(policy, a, a + n, c);
    return 0;
  });
  add("mul", 2, [=](auto, auto b, auto c, T s, auto n) {
    library::transform(policy, c, c + n, b, s * _1);
    return 0;
  });
  add("add", 3, [=](auto a, auto b, auto c, T, auto n) {
    return zipped(library::make_zip_iterator(a, b), n, c, _1 + _2);
  });
  add("triad", 3, [=](auto a, auto b, auto c, T s, auto n) {
    return zipped(library::make_zip_iterator(b, c), n, a, _1 + s * _2);
  });
  add("nstream", 4, [=](auto a, auto b, auto c, T s, auto n) {
    return zipped(library::make_zip_iterator(a, b, c), n, a, _1 + _2 + s * _3);
  });
  add("dot", 2, [=](auto a, auto b, auto, T, auto n) {
    return library::inner_product(policy, a, a + n, b, T{0});
  });
  return calls;
}

// In the call, x and y are random, p is the permutation, k the sorted keys, w is changed in place,
// o and o2 are outputs, and n is the count. What it returns is compared, too.
#define BENCH_CALL(name, bytes, start, shrinks, ...)                                   \
  calls.push_back({name, bytes,                                                        \
                   [=](const SurfaceData& d) -> std::int64_t {                         \
                     [[maybe_unused]] const auto x = at(d.random), y = at(d.other),    \
                                                 p = at(d.shuffled), k = at(d.sorted), \
                                                 w = at(d.work), o = at(d.out),        \
                                                 o2 = at(d.second_out);                \
                     const std::int64_t n = d.count;                                   \
                     return library::__VA_ARGS__;                                      \
                   },                                                                  \
                   Start::start, shrinks})
#define BENCH_ASK(name, bytes, ...) BENCH_CALL(name, bytes, unused, false, __VA_ARGS__)
#define BENCH_CHANGE(name, bytes, start, ...) BENCH_CALL(name, bytes, start, false, __VA_ARGS__, 0)
#define BENCH_WRITE(name, bytes, ...) BENCH_CHANGE(name, bytes, unused, __VA_ARGS__)

template <class Policy, class Wrap, class Seven>
std::vector<SurfaceCall> surface_calls(Policy policy, Wrap at, const Seven& seven) {
  using namespace library::placeholders;
  const auto is_low = _1 < 500;
  const auto is_rare = _1 == 1000;  // Never, so that searches read everything.
  const library::plus<int> sum;
  std::vector<SurfaceCall> calls;

  BENCH_WRITE("copy", 8, copy(policy, x, x + n, o));
  BENCH_WRITE("fill", 4, fill(policy, o, o + n, 7));
  BENCH_WRITE("generate", 4, generate(policy, o, o + n, seven));
  BENCH_WRITE("sequence", 4, sequence(policy, o, o + n, 3, 2));
  BENCH_WRITE("tabulate", 4, tabulate(policy, o, o + n, _1 & 255));
  BENCH_WRITE("transform", 12, transform(policy, x, x + n, y, o, _1 * _2 + 3));
  BENCH_CHANGE("for_each", 8, random, for_each(policy, w, w + n, _1 += 3));
  BENCH_WRITE("gather", 12, gather(policy, p, p + n, x, o));
  BENCH_WRITE("scatter", 12, scatter(policy, x, x + n, p, o));
  BENCH_WRITE("scatter_if", 10, scatter_if(policy, x, x + n, p, y, o, is_low));
  BENCH_CHANGE("replace_if", 6, random, replace_if(policy, w, w + n, is_low, 7));
  BENCH_CHANGE("reverse", 8, random, reverse(policy, w, w + n));
  BENCH_WRITE("adjacent_difference", 8, adjacent_difference(policy, x, x + n, o));

  BENCH_ASK("reduce", 4, reduce(policy, x, x + n, 0U));
  BENCH_ASK("transform_reduce", 4, transform_reduce(policy, x, x + n, _1 & 7, 0, sum));
  BENCH_ASK("inner_product", 8, inner_product(policy, x, x + n, y, 0U));
  BENCH_ASK("reduce_by_key", 10, reduce_by_key(policy, k, k + n, x, o, o2).first - o);
  BENCH_ASK("count_if", 4, count_if(policy, x, x + n, is_low));
  BENCH_ASK("min_element", 4, min_element(policy, p, p + n) - p);
  BENCH_ASK("max_element", 4, max_element(policy, p, p + n) - p);
  BENCH_ASK("minmax_element", 4, minmax_element(policy, p, p + n).second - p);
  BENCH_ASK("find, early", 0, find(policy, x, x + n, 7) - x);
  BENCH_ASK("find_if", 4, find_if(policy, x, x + n, is_rare) - x);
  BENCH_ASK("any_of", 4, any_of(policy, x, x + n, is_rare));
  BENCH_ASK("all_of", 4, all_of(policy, x, x + n, _1 < 1000));
  BENCH_ASK("is_sorted", 4, is_sorted(policy, k, k + n));

  BENCH_WRITE("inclusive_scan", 8, inclusive_scan(policy, x, x + n, o));
  BENCH_WRITE("exclusive_scan", 8, exclusive_scan(policy, x, x + n, o));
  BENCH_WRITE("inclusive_scan_by_key", 12, inclusive_scan_by_key(policy, k, k + n, x, o));
  BENCH_WRITE("exclusive_scan_by_key", 12, exclusive_scan_by_key(policy, k, k + n, x, o));
  BENCH_WRITE("transform_inclusive_scan", 8,
              transform_inclusive_scan(policy, x, x + n, o, _1 & 7, sum));
  BENCH_WRITE("transform_exclusive_scan", 8,
              transform_exclusive_scan(policy, x, x + n, o, _1 & 7, 0, sum));

  BENCH_ASK("copy_if", 6, copy_if(policy, x, x + n, o, is_low) - o);
  BENCH_CALL("remove_if", 6, random, true, remove_if(policy, w, w + n, is_low) - w);
  BENCH_ASK("partition_copy", 8, partition_copy(policy, x, x + n, o, o2, is_low).first - o);
  BENCH_CALL("stable_partition", 8, random, false, stable_partition(policy, w, w + n, is_low) - w);
  BENCH_CALL("unique", 5, sorted, true, unique(policy, w, w + n) - w);
  BENCH_ASK("unique_copy", 5, unique_copy(policy, k, k + n, o) - o);
  BENCH_CALL("unique_by_key", 10, sorted, true, unique_by_key(policy, w, w + n, o).first - w);

  BENCH_CHANGE("sort", 8, shuffled, sort(policy, w, w + n));
  BENCH_CHANGE("stable_sort", 8, random, stable_sort(policy, w, w + n));
  BENCH_CHANGE("sort_by_key", 16, shuffled, sort_by_key(policy, w, w + n, o));
  BENCH_CHANGE("stable_sort_by_key", 16, random, stable_sort_by_key(policy, w, w + n, o));
  BENCH_WRITE("merge", 8, merge(policy, k, k + n / 2, k + 100, k + 100 + n / 2, o));
  BENCH_WRITE("merge_by_key", 16,
              merge_by_key(policy, k, k + n / 2, k + 100, k + 100 + n / 2, x, y, o, o2));
  BENCH_WRITE("lower_bound", 12, lower_bound(policy, k, k + n, p, p + n, o));
  BENCH_WRITE("upper_bound", 12, upper_bound(policy, k, k + n, k, k + n, o));
  return calls;
}

}  // namespace bench
