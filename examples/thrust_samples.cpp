// Three classic uses of Thrust: a transform iterator, sorting, and expanding by counts.
#include "checks.hpp"

namespace {

using example::expect;
using hipjit::device_vector;

template <class T>
void clamp(T low, T high) {
  const device_vector<T> values{2, 5, 7, 1, 6, 0, 3, 8};
  const auto clamped = hipjit::make_transform_iterator(
      values.begin(),
      HIPJIT_LAMBDA(low, high, (T x) { return x < low    ? low
                                              : x < high ? x
                                                         : high; }));
  expect("clamped", device_vector<T>(clamped, clamped + 8), {2, 5, 5, 1, 5, 1, 3, 5});
  const T sum = hipjit::reduce(clamped, clamped + 8);
  expect("their sum: " + std::to_string(sum), sum == 27);
}

void sort() {
  const auto random = hipjit::make_random_iterator(hipjit::default_random_engine(123456),
                                                   hipjit::uniform_int_distribution<int>(10, 99));
  const device_vector<int> unsorted(random, random + 16);
  expect("keys", unsorted, {79, 78, 62, 78, 94, 40, 86, 57, 40, 16, 28, 54, 77, 87, 93, 98});

  device_vector<int> keys = unsorted;
  hipjit::sort(keys.begin(), keys.end(), hipjit::op("a % 2 != b % 2 ? a % 2 == 0 : a < b"));
  expect("evens before odds", keys,
         {16, 28, 40, 40, 54, 62, 78, 78, 86, 94, 98, 57, 77, 79, 87, 93});

  keys = unsorted;
  device_vector<int> values(16);
  hipjit::sequence(values.begin(), values.end());
  hipjit::sort_by_key(keys.begin(), keys.end(), values.begin(), hipjit::greater<int>());
  expect("descending", keys, {98, 94, 93, 87, 86, 79, 78, 78, 77, 62, 57, 54, 40, 40, 28, 16});
  expect("their values", values, {15, 4, 14, 13, 6, 0, 1, 3, 12, 2, 7, 11, 5, 8, 10, 9});

  device_vector<float> floats{2.5F, -1.0F, 9.0F, 0.5F};
  hipjit::sort(floats.begin(), floats.end());
  expect("floats", floats, {-1.0F, 0.5F, 2.5F, 9.0F});

  using Pair = hipjit::pair<int, int>;
  device_vector<Pair> pairs{{7, 7}, {5, 7}, {9, 3}, {5, 1}};
  hipjit::sort(pairs.begin(), pairs.end());
  expect("pairs", pairs.to_host() == std::vector<Pair>{{5, 1}, {5, 7}, {7, 7}, {9, 3}});
}

/// Marks where each value's copies start, spreads the marks with a scan, and gathers.
void expand() {
  const device_vector<int> counts{3, 5, 2, 0, 1, 3, 4, 2, 4};
  const device_vector<int> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
  device_vector<int> starts(counts.size());
  hipjit::exclusive_scan(counts.begin(), counts.end(), starts.begin());

  device_vector<int> sources(hipjit::reduce(counts.begin(), counts.end()), 0);
  const hipjit::counting_iterator<int> index(0);
  hipjit::scatter_if(index, index + 9, starts.begin(), counts.begin(), sources.begin());
  hipjit::inclusive_scan(sources.begin(), sources.end(), sources.begin(), hipjit::maximum<int>());

  device_vector<int> expanded(sources.size());
  hipjit::gather(sources.begin(), sources.end(), values.begin(), expanded.begin());
  expect("expanded", expanded,
         {1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 5, 6, 6, 6, 7, 7, 7, 7, 8, 8, 9, 9, 9, 9});
}

}  // namespace

int main() {
  return example::run([] {
    clamp(1, 5);
    sort();
    expand();
  });
}
