// The program that recorded_test.sh records, and then runs without a compiler.
#include <hipjit/hipjit.hpp>

// clang-format off
namespace geo {
HIPJIT_SHARED(
  inline int cell(float x) { return int(x * 16); }
  enum class Side { left, right };
  struct Locate {
    Side side;
    int operator()(float x) const { return side == Side::left ? -cell(x) : cell(x); }
  };
)
}  // namespace geo
// clang-format on

int main() {
  const hipjit::device_vector<float> places{1, 4};
  hipjit::device_vector<int> cells(2);
  hipjit::transform(places.begin(), places.end(), cells.begin(), geo::Locate{geo::Side::left});
  if (cells[1] != -64) return 1;
  hipjit::transform(places.begin(), places.end(), cells.begin(),
                    HIPJIT_LAMBDA((float x) { return geo::cell(std::sqrt(x)); }));
  return cells[1] == 32 ? 0 : 1;
}
