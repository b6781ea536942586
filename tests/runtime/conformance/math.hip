#include "check.hpp"

CONFORMANCE(the_c_library_is_there) {
  const float x = 0.5f * one;
  const double y = 0.5 * one;
  static_assert(sizeof(sin(x)) == 4 && sizeof(sin(y)) == 8 && sizeof(pow(x, x)) == 4, "");
  CHECK_NEAR(sinf(x), 0.479425538604203, 1e-6);
  CHECK_NEAR(cos(y), 0.8775825618903728, 1e-14);
  CHECK_NEAR(exp(y), 1.6487212707001282, 1e-14);
  CHECK_NEAR(log1pf(x), 0.4054651081081644, 1e-6);
  CHECK_NEAR(pow(y, 2.5), 0.1767766952966369, 1e-14);
  CHECK_NEAR(atan2f(x, -1), 2.677945044588987, 1e-6);
  CHECK_NEAR(erf(y), 0.5204998778130465, 1e-14);
  CHECK(sqrt(y * 8) == 2 && fmodf(7 * x, 2) == 1.5f && floor(-y) == -1 && rintf(5 * x) == 2);
  CHECK(fabs(-x) == x && abs(-3 * one) == 3 && abs(-y) == y && fma(y, 4.0, 1.0) == 3);
  int exponent = 0;
  CHECK(frexpf(12 * x, &exponent) == 0.75f && exponent == 3 && ldexp(y, 4) == 8);
  CHECK(isnan(NAN * x) && isinf(INFINITY * y) && isfinite(x) && signbit(-y));
}

CONFORMANCE(hip_adds_to_it) {
  const double y = 0.5 * one;
  CHECK_NEAR(rsqrtf(4.0f * one), 0.5, 1e-6);
  CHECK_NEAR(rcbrt(16 * y), 0.5, 1e-14);
  CHECK(sinpi(6 * y) == 0 && cospi(y) == 0 && sinpif(3.0f * y) == -1);
  CHECK_NEAR(cospi(y / 1.5), 0.5, 1e-14);
  CHECK_NEAR(erfinv(y / 2), 0.2253120550121781, 1e-14);
  CHECK_NEAR(erfinv(-1.8 * y), -1.1630871536766743, 1e-14);
  CHECK_NEAR(erfcinv(2e-100 * y), 15.065574702592645, 1e-14);
  CHECK_NEAR(erfcx(60 * y), 0.018795888861416751, 1e-14);
  CHECK_NEAR(normcdf(2 * y), 0.8413447460685429, 1e-14);
  CHECK_NEAR(normcdfinv(1.95 * y), 1.959963984540054, 1e-14);
  CHECK_NEAR(norm3df(2 * one, 3, 6), 7, 1e-6);
  CHECK_NEAR(__expf(y), 1.6487212707001282, 1e-5);
  CHECK_NEAR(__fdividef(1, 3 * one), 1 / 3.0, 1e-5);
  CHECK(min(one, -2) == -2 && max(3U * one, 2U) == 3 && max(y, 1.5) == 1.5);
  CHECK(min(NAN * one, 2.0f) == 2 && __saturatef(3 * y) == 1);
}

CONFORMANCE(bits_and_conversions) {
  const unsigned bits = 0x00f01000U * one;
  CHECK(__popc(bits) == 5 && __clz(bits) == 8 && __ffs(bits) == 13 && __brev(bits) == 0x00080f00);
  CHECK(__clz(one - 1) == 32 && __ffs(one - 1) == 0 && __clzll(1LL * one) == 63);
  CHECK(__ffsll((1ULL << 40) * one) == 41 && __brevll(1ULL * one) == 1ULL << 63);
  CHECK(__umulhi(bits, 1U << 20) == 0xf01 && __mul24(-3 * one, 5) == -15);
  CHECK(__umul64hi((1ULL << 40) * one, 1ULL << 30) == 64);
  CHECK(__byte_perm(0x33221100 * one, 0x77665544, 0x7403) == 0x77440033);
  CHECK(__funnelshift_l(0x80000000U * one, 1, 1) == 3);
  CHECK(__float_as_uint(-2.0f * one) == 0xc0000000 && __int_as_float(0x3f800000 * one) == 1);
  CHECK(__double_as_longlong(2.0 * one) == 1LL << 62);
  CHECK(__double2hiint(0.5 * one) == 0x3fe00000);
  CHECK(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1);
  CHECK(__double2ll_ru(0.25 * one) == 1);
}
