// Runs a kernel and a reduction that the build has compiled.
#include <hipjit/hipjit.hpp>

#include <cstdio>

#include "scale.hipjit.h"

int main() {
  hipjit::device_vector<int> x(std::vector<int>{1, 2});
  const hipjit::Module module = hipjit::load_module(scale_kernels, scale_kernels_size);
  module.kernel("scale<int>").launch({1}, {2}, x.data());
  const int largest =
      hipjit::reduce(x.begin(), x.end(), 0, hipjit::op("int m = a; return m < b ? b : m;"));
  std::printf("%d %s\n", largest, scale_kernels_lowered_names[0]);
}
