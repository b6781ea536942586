#include "algorithms/support.hpp"

namespace test {
namespace {

using hipjit::device_vector;
using hipjit::ErrorKind;
using hipjit::op;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Operators = OnDevice;

template <class Op>
std::vector<int> applied(const Op& function) {
  device_vector<int> items{1, 2, 3};
  hipjit::transform(items.begin(), items.end(), items.begin(), function);
  return items.to_host();
}

std::string refusal(const hipjit::Operator<>& function, ErrorKind kind = ErrorKind::compilation) {
  return error_from(kind, [&] { applied(function); });
}

TEST_F(Operators, TakeValuesTablesAndHelperCode) {
  const device_vector<Affine> table{{0, 0}, {1, 10}, {2, 20}, {3, 30}};
  const auto look_up = op("twice(table[a]) + bias // (")
                           .with_code("int twice(Affine f) { return 2 * f.shift; }")
                           .with("table", table.data());
  EXPECT_THAT(applied(look_up.with("bias", 1)), ElementsAre(21, 41, 61));
  EXPECT_THAT(applied(look_up.with("bias", 2)), ElementsAre(22, 42, 62));
}

TEST_F(Operators, MayBeStatementsWithBomAndCrlf) {
  EXPECT_THAT(applied(op("\xEF\xBB\xBFT sum = 1'000;\r\n#pragma unroll\r\nfor (int i = 0; i < a; "
                         "++i) sum += ')';\r\nreturn std::min(sum, 1'100);")
                          .with_type<short>("T")),
              ElementsAre(1041, 1082, 1100));
}

template <class T>
std::vector<T> triad(T scalar) {
  const device_vector<T> b{1, 2};
  device_vector<T> c{10, 20};
  const auto both = hipjit::make_zip_iterator(b.begin(), c.begin());
  const auto function = HIPJIT_LAMBDA(
      scalar,
      (const hipjit::tuple<T, T>& x) { return T(hipjit::get<0>(x) + scalar * hipjit::get<1>(x)); });
  EXPECT_EQ(function(hipjit::tuple<T, T>(1, 2)), 1 + 2 * scalar);
  hipjit::transform(both, both + 2, c.begin(), function);
  return c.to_host();
}

TEST_F(Operators, LambdasWorkInTemplatesWithCaptures) {
  EXPECT_THAT(triad(0.5), ElementsAre(6, 12));
  EXPECT_THAT(triad(3), ElementsAre(31, 62));
}

TEST_F(Operators, KnowTheLimitsOfNumbers) {
  const auto are_right = HIPJIT_LAMBDA((int a) {
    using Float = std::numeric_limits<float>;
    if (a == 1) return std::numeric_limits<short>::min() + std::numeric_limits<std::uint8_t>::max();
    if (a == 2) return std::numeric_limits<int>::max();
    return int(Float::max() * Float::min() > 3.9F && 1 / Float::epsilon() == 8388608 &&
               Float::lowest() > -Float::infinity());
  });
  EXPECT_THAT(applied(are_right), ElementsAre(are_right(1), are_right(2), 1));
}

TEST_F(Operators, MayChangeAndReturnTheirFirstOperand) {
  const device_vector<Affine> items(5000, Affine{1, 2});
  EXPECT_EQ(
      hipjit::reduce(items.begin(), items.end(), Affine{7, 0}, op("a.shift += b.shift; return a;")),
      (Affine{7, 10000}));
}

TEST_F(Operators, KeysCompareInTurn) {
  const device_vector<Affine> items{{2, 9}, {1, 4}, {1, 7}, {1, 7}, {3, 0}};
  EXPECT_EQ(hipjit::min_element(items.begin(), items.end(),
                                hipjit::by("a.scale", hipjit::descending("a.shift"))) -
                items.begin(),
            2);
}

TEST_F(Operators, AMistakeIsShownInTheUsersText) {
  device_vector<Affine> items(3);
  const std::string message = error_from(ErrorKind::compilation, [&] {
    hipjit::inclusive_scan(items.begin(), items.end(), items.begin(),
                           op("a.scale < b.scale\n  ? a.shfit : b"));
  });
  EXPECT_THAT(message, AllOf(StartsWith("operator:2:"), HasSubstr("shfit"), HasSubstr("Affine"),
                             HasSubstr("\n    ? a.shfit : b"), Not(HasSubstr("kernels")),
                             Not(HasSubstr("scope_"))));
  EXPECT_LT(message.size(), 250);
  EXPECT_THAT(refusal(op("a + b")), HasSubstr("missing_operand"));
  EXPECT_THAT(refusal(op("f(a)").with_code("int f(int x) { return y; }")),
              HasSubstr("  int f(int x) { return y; }"));
  EXPECT_THAT(refusal(op("if (a > 1) return a;")), HasSubstr("return"));
  const std::string wrong_result = refusal(op("make_pair(a, a)"));
  EXPECT_THAT(wrong_result, HasSubstr("  make_pair(a, a)"));
  EXPECT_LT(wrong_result.size(), 600);
}

TEST_F(Operators, TextCannotLeaveItsPlace) {
  for (const char* text :
       {"a; } int f() { return 0", "a)", "(a", "a /* b", "a \\", "a // \\\n", "a + '",
        "a\n#define return", "a\n%:include <x>", "a %> int f() <%", "R\"(\")\" }",
        "_Pragma(\"pack(1)\") a", "1'0 } '{'", "a // x\r}", "", "a[(0])"}) {
    EXPECT_THAT(refusal(op(text)), StartsWith("operator:")) << text;
    if (*text != 0) {
      EXPECT_THAT(refusal(op("a").with_code(text)), StartsWith("operator:")) << text;
    }
  }
  for (const char* name : {"x; int y", "x\n#define y", "", "long", "volatile"}) {
    for (const auto& named : {op("a").with(name, 1), op("a").with_type<int>(name)})
      EXPECT_THAT(refusal(named, ErrorKind::invalid_argument), HasSubstr("cannot be the name"));
  }
  EXPECT_THAT(refusal(op("a").with("a", 1), ErrorKind::invalid_argument),
              HasSubstr("name of an operand"));
}

}  // namespace
}  // namespace test
