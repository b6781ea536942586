#include "deploy/calls.hpp"

namespace geo {
enum class Side : std::uint8_t { left, right };
struct Hit {
  float time;
  int id;
  Side side;
};
struct Track {
  double energy;
  float points[40];
};
}  // namespace geo
HIPJIT_ENUM(geo::Side, left, right);
HIPJIT_STRUCT(geo::Hit, time, id, side);
HIPJIT_STRUCT(geo::Track, energy, points);

namespace hipjit::test {
namespace {

using placeholders::_1;

constexpr std::int64_t k_most_ints = INT32_MAX;

class Calls {
 public:
  Calls(const Policy& policy, const Sizes& sizes) : p(policy), m_sizes(sizes) {}

  void elementwise() const {
    fill(p, x, x + n, 1.5F);
    transform(p, x, x + n, y, y, op("s * a + b").with("s", 2.0F));
    transform(p, i, i + n, x, HIPJIT_LAMBDA((int a) { return a * 0.5F; }));
    copy(p, make_counting_iterator(0), make_counting_iterator(0) + std::min(n, k_most_ints), x);
    reverse(p, i, i + n);
    sequence(p, j, j + n);
    transform(
        p, i, i + n, j,
        op("twice(a) + table[0]").with_code("int twice(int v) { return 2 * v; }").with("table", j));
    const auto noise =
        make_random_iterator(default_random_engine(), uniform_real_distribution<float>());
    copy(p, noise, noise + n, y);
    gather(p, i, i + n, x, y);
    replace_if(p, i, i + n, _1 < 0, 0);
    for_each(p, hits, hits + n, HIPJIT_LAMBDA((geo::Hit& hit) { hit.id = 0; }));
    adjacent_difference(p, i, i + n, i);
    histogram(p, i, i + n, j, j + m);
  }

  void folds() const {
    reduce(p, x, x + n);
    reduce(p, halves, halves + n);
    transform_reduce(p, hits, hits + n, op<float>("a.time"), 0.0F, maximum<float>());
    const auto squares = make_transform_iterator(x, op("a * a"));
    reduce(p, squares, squares + n);
    inclusive_scan(p, squares, squares + n, y);
    inner_product(p, x, x + n, y, 0.0F);
    count_if(p, i, i + n, _1 > 3);
    segmented_reduce(p, i, i + n, rows, j, 0, op("a ^ b"));
    segmented_reduce(p, x, x + n, uneven, y);
    min_element(p, x, x + n);
    minmax_element(p, i, i + n);
    find(p, i, i + n, 7);
    reduce_by_key(p, i, i + n, x, j, y);
    inclusive_scan(p, x, x + n, x);
    segmented_exclusive_scan(p, i, i + n, rows, j, 1, multiplies<>());
    segmented_inclusive_scan(p, i, i + n, uneven, j);
    inclusive_scan_by_key(p, i, i + n, x, y);
  }

  void selections() const {
    copy_if(p, i, i + n, j, op("a % 2 == 0"));
    copy_if(p, x, x + n, i, y, _1 != 0);
    unique(p, i, i + n);
    partition(p, x, x + n, _1 < 0.5F);
    merge(p, x, x + n, y, y + m, array<float>(9));
    lower_bound(p, i, i + n, j, j + m, array<int>(9));
  }

  void sorts() const {
    sort(p, i, i + n);
    sort(p, bytes, bytes + n);
    sort(p, hits, hits + n, op("a.side == b.side ? a.time < b.time : a.side < b.side"));
    sort(p, tracks, tracks + n, op("a.energy < b.energy"));
    sort(p, hits, hits + n, by("a.id", descending("a.time")));
    sort_by_key(p, x, x + n, i, greater<>());
    sort_by_key(p, j, j + n, tracks);
    segmented_sort(p, x, x + n, uneven);
    if (m_sizes.row_length > k_most_ints) return;
    segmented_argsort(p, x, x + n, rows, i);
    segmented_top_k(p, x, x + n, rows, std::min(m, m_sizes.row_length), y, i);
  }

 private:
  template <class T>
  T* array(std::uintptr_t number) const {
    return reinterpret_cast<T*>(number << 50) + m_sizes.skipped;
  }

  const Policy p;
  const Sizes m_sizes;
  const std::int64_t n = m_sizes.rows * m_sizes.row_length;
  const std::int64_t m = m_sizes.other;
  float* const x = array<float>(1);
  float* const y = array<float>(2);
  int* const i = array<int>(3);
  int* const j = array<int>(4);
  half* const halves = array<half>(5);
  std::uint8_t* const bytes = array<std::uint8_t>(6);
  geo::Hit* const hits = array<geo::Hit>(7);
  geo::Track* const tracks = array<geo::Track>(8);
  const Segments rows = rows_of(m_sizes.row_length);
  const Segments uneven = segments(array<long>(10), array<long>(10) + m_sizes.rows + 1);
};

}  // namespace

void make_calls(const Policy& policy, const Sizes& sizes) {
  const Calls calls(policy, sizes);
  calls.elementwise();
  calls.folds();
  calls.selections();
  calls.sorts();
}

}  // namespace hipjit::test
