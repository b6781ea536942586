#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>

#include "check.hpp"

static_assert(sizeof(float4) == 16 && alignof(float4) == 16 && alignof(short2) == 4, "");
static_assert(sizeof(uchar4) == 4 && alignof(double2) == 16, "");

CONFORMANCE(operators_work_on_each_element) {
  const float4 a = make_float4(one, 2, 3, 4), b = make_float4(10, 20, 30, 40 * one);
  CHECK(a + b == make_float4(11, 22, 33, 44) && b - a == make_float4(9, 18, 27, 36));
  CHECK(a * b == make_float4(10, 40, 90, 160) && b / a == make_float4(10, 10, 10, 10));
  CHECK(2.0f * a == a + a && a * 2 == a + a && (12.0f / a).z == 4 && (1.0f - a).w == -3);
  CHECK((-a).y == -2 && a != b && !(a != a));
  double3 c = make_double3(one, 2, 3);
  c += c;
  c *= 0.25;
  CHECK(c.x == 0.5 && c.y == 1 && c.z == 1.5);
}

CONFORMANCE(integer_vectors_have_bit_operators) {
  int2 a = make_int2(12 * one, 7);
  const int2 b = make_int2(10, 2);
  CHECK((a & b) == make_int2(8, 2) && (a | b) == make_int2(14, 7) && (a ^ b) == make_int2(6, 5));
  CHECK(a % b == make_int2(2, 1) && (a << 1) == make_int2(24, 14) && (a >> 2).x == 3);
  CHECK((~a).y == -8);
  ++a;
  CHECK(a == make_int2(13, 8));
  CHECK((make_uchar4(250 * one, 1, 2, 3) + make_uchar4(10, 1, 1, 1)).x == 4);
}

CONFORMANCE(complex_functions_do_complex_arithmetic) {
  const hipDoubleComplex z = make_hipDoubleComplex(3 * one, 4), w = make_hipDoubleComplex(1, -2);
  CHECK(hipCreal(hipCmul(z, w)) == 11 && hipCimag(hipCmul(z, w)) == -2);
  CHECK(hipCdiv(z, w).x == -1 && hipCdiv(z, w).y == 2);
  CHECK(hipCadd(z, w).y == 2 && hipCsub(z, w).y == 6 && hipConj(z).y == -4);
  CHECK(hipCabs(z) == 5 && hipCfma(z, w, z).x == 14);
  const hipFloatComplex f = hipComplexDoubleToFloat(z);
  CHECK(hipCrealf(hipCmulf(f, f)) == -7 && hipCimagf(hipCmulf(f, f)) == 24);
  CHECK_NEAR(hipCabsf(f), 5, 1e-6);
}
