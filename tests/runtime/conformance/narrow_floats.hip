#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>

#include "check.hpp"

static_assert(sizeof(__half) == 2 && sizeof(__half2) == 4 && alignof(__half2) == 4, "");

CONFORMANCE(half_rounds_to_nearest_even) {
  CHECK(__half_as_ushort(__float2half(1.0f * one)) == 0x3c00);
  CHECK(__half2float(__float2half(2049.0f * one)) == 2048);
  CHECK(__half2float(__float2half(2051.0f * one)) == 2052);
  CHECK(__half2float(__float2half(65519.0f * one)) == 65504 &&
        __hisinf(__float2half(65520.0f * one)));
  CHECK(__half2float(__ushort_as_half(one)) == 1.0f / (1 << 24));
  CHECK(__hisnan(__float2half(NAN * one)));
  CHECK(__half2int_rz(__float2half(-2.75f * one)) == -2);
}

CONFORMANCE(half_has_arithmetic) {
  const __half a = 1.5f * one, b = 0.25f;
  CHECK(float(a + b) == 1.75f && float(a - b) == 1.25f && float(a * b) == 0.375f);
  CHECK(float(a / b) == 6 && float(-a) == -1.5f && float(__hfma(a, a, b)) == 2.5f);
  CHECK(b < a && a >= a && a != b && __hgt(a, b) && __heq(a, a));
  CHECK(float(__hadd(__float2half(2048.0f * one), __float2half(1))) == 2048);
  CHECK(float(hsqrt(b * __float2half(one))) == 0.5f && float(hfloor(a)) == 1);
  __half sum = a;
  sum += b;
  CHECK(float(sum) == 1.75f);
}

CONFORMANCE(half2_works_on_both_halves) {
  const __half2 a = __floats2half2_rn(one, 2), b = __float2half2_rn(3);
  const float2 result = __half22float2(__hfma2(a, b, a));
  CHECK(result.x == 4 && result.y == 8);
  CHECK(__low2float(a + b) == 4 && __high2float(__hmul2(a, b)) == 6);
  CHECK(__low2float(__lowhigh2highlow(a)) == 2 && __hblt2(a, b));
}

CONFORMANCE(bfloat16_keeps_the_top_of_a_float) {
  const hip_bfloat16 a(1.5f * one), b(257.0f * one), c(259.0f * one);
  CHECK(a.data == 0x3fc0 && float(b) == 256 && float(c) == 260);
  CHECK(float(a * b) == 384 && float(a + a) == 3 && a < b && float(-a) == -1.5f);
  CHECK(float(hip_bfloat16(259.0f * one, hip_bfloat16::truncate)) == 258);
}
