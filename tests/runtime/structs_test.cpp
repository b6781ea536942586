// A launch compares a described struct's fields with those that the kernel declares.
#include "runtime/struct_checks.hpp"
#include "runtime/support.hpp"

namespace {

struct Point {
  float x, y;
};
HIPJIT_STRUCT(Point, x, y);

struct Hit {
  Point at;
  int ids[2];
  const float* weights;
};
HIPJIT_STRUCT(Hit, at, ids, weights);

}  // namespace

namespace hipjit {
namespace {

using test::error_of;
using testing::HasSubstr;

constexpr const char* k_source = R"(
  struct Point { float x, y; };
  struct Turned { float y, x; };
  struct Same { Point at; const int ids[2]; float* weights; };
  struct Renamed { float u, v; int first, second; const float* table; };
  struct Swapped { Turned at; int ids[2]; const float* weights; };
  struct Retyped { Point at; float ids[2]; const float* weights; };
  struct Unrelated { int a, b; float c, d; const float* e; };
  class Hidden { double a, b, c; };
  template <class T> __global__ void take(int, T, const T*) {})";

/// Each kernel, and what is wrong with passing it a Hit.
const std::pair<std::string, std::string> k_cases[] = {
    {"take<Same>", ""},
    {"take<Renamed>", ""},
    {"take<Hidden>", ""},
    {"take<Swapped>", "'at.x' of Hit is float at offset 0, and in the kernel float at offset 4"},
    {"take<Retyped>", "'ids' of Hit is int32[2] at offset 8, and in the kernel float[2]"},
    {"take<Unrelated>", "has no field 'at.x'"},
};

Strings kernel_names() {
  Strings names;
  for (const auto& [name, difference] : k_cases) names.push_back(name);
  return names;
}

class Structs : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Structs, testing::Values("cpu", "gfx90a", "sm_90"),
                         test::identifier_for);

TEST_P(Structs, FieldsAreComparedByNameOrElseByOrder) {
  HIPJIT_SKIP_WITHOUT_TOOLCHAIN(GetParam());
  const Program program =
      build_program({.source = k_source, .name_expressions = kernel_names(), .target = GetParam()});
  for (std::size_t index = 0; index < std::size(k_cases); ++index) {
    const auto& [name, expected] = k_cases[index];
    const std::string found =
        StructChecks(program.exports.at(index)).difference(1, *detail::layout_of<Hit>());
    EXPECT_EQ(found.empty(), expected.empty()) << name << ": " << found;
    EXPECT_THAT(found, HasSubstr(expected));
  }
}

TEST(StructLaunch, RefusesOtherFieldsByValueAndByPointer) {
  HIPJIT_SKIP_WITHOUT_TOOLCHAIN(Device().properties().target);
  const Module module = compile(k_source, kernel_names());
  const device_vector<Hit> hits(1);
  module.kernel("take<Same>").launch(1, 1, 0, Hit{}, hits.data());
  const Kernel swapped = module.kernel("take<Swapped>");
  EXPECT_THAT(
      error_of(ErrorKind::invalid_argument, [&] { swapped.launch(1, 1, 0, Hit{}, nullptr); }),
      HasSubstr("in argument 2, the field 'at.x'"));
  EXPECT_THAT(error_of(ErrorKind::invalid_argument,
                       [&] { swapped.launch(1, 1, 0, std::array<long, 3>{}, hits.data()); }),
              HasSubstr("in argument 3"));
}

}  // namespace
}  // namespace hipjit
