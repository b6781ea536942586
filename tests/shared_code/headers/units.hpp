// Shared by HIPJIT_SHARE_HEADER.
#ifndef TESTS_SHARED_CODE_UNITS_HPP
#define TESTS_SHARED_CODE_UNITS_HPP

#include <climits>
#include <cstdlib>

#ifdef __CUDACC__
#define EVERYWHERE __host__ __device__
#else
#define EVERYWHERE
#endif
#define INCH 25

namespace units {

EVERYWHERE inline int to_millimetres(int inches) { return inches < 0 ? INT_MIN : inches * INCH; }

struct Convert {
  int offset;
  EVERYWHERE int operator()(int inches) const { return to_millimetres(inches) + offset; }
};

struct Broken {
  int operator()(int x) const {
    int twice = 2 * x;
    return twice + host_only();
  }
  static int host_only() { return std::rand(); }
};

}  // namespace units

#endif
