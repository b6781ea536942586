// Sorts points in the unit square by the grid cell that they lie in, and finds each cell's range.
#include "checks.hpp"

namespace {

struct Point {
  float x, y;
};
HIPJIT_STRUCT(Point, x, y);

void bucket_sort(int count, unsigned width, unsigned height) {
  const hipjit::uniform_real_distribution<float> unit(0, 1);
  hipjit::device_vector<Point> points(count);
  hipjit::tabulate(points.begin(), points.end(),
                   hipjit::op<Point>("default_random_engine engine; engine.discard(2 * a);"
                                     "return {unit(engine), unit(engine)};")
                       .with("unit", unit));

  const auto cell_of = HIPJIT_LAMBDA(
      width, height, (Point p) {
        return static_cast<unsigned>(p.y * static_cast<float>(height)) * width +
               static_cast<unsigned>(p.x * static_cast<float>(width));
      });
  hipjit::device_vector<unsigned> cells(count);
  hipjit::transform(points.begin(), points.end(), cells.begin(), cell_of);
  hipjit::sort_by_key(cells.begin(), cells.end(), points.begin());

  const unsigned buckets = width * height;
  const hipjit::counting_iterator<unsigned> cell(0);
  hipjit::device_vector<unsigned> begins(buckets);
  hipjit::device_vector<unsigned> ends(buckets);
  hipjit::lower_bound(cells.begin(), cells.end(), cell, cell + buckets, begins.begin());
  hipjit::upper_bound(cells.begin(), cells.end(), cell, cell + buckets, ends.begin());

  // The host draws the same points, and deals them out one by one.
  std::vector<std::vector<Point>> right(buckets);
  hipjit::default_random_engine engine;
  for (int i = 0; i < count; ++i) {
    const Point point{unit(engine), unit(engine)};
    right[cell_of(point)].push_back(point);
  }
  const hipjit::host_vector<Point> sorted = points;
  const hipjit::host_vector<unsigned> first = begins;
  const hipjit::host_vector<unsigned> last = ends;
  bool is_right = true;
  unsigned at = 0;
  for (unsigned bucket = 0; bucket < buckets; ++bucket) {
    is_right = is_right && first[bucket] == at && last[bucket] == at + right[bucket].size();
    for (const Point& point : right[bucket]) {
      is_right = is_right && sorted[at].x == point.x && sorted[at].y == point.y;
      ++at;
    }
  }
  example::expect(std::to_string(count) + " points in " + std::to_string(buckets) + " cells",
                  is_right);
}

}  // namespace

int main() {
  return example::run([] {
    bucket_sort(100'000, 200, 100);
    bucket_sort(5, 200, 100);  // Nearly every cell is empty, the first and the last among them.
    bucket_sort(1'000, 1, 1);
    bucket_sort(0, 2, 2);
  });
}
