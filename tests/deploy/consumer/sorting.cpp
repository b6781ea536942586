// Sorts, scans and reduces. With an argument it also launches a kernel of its own.
#include <hipjit/hipjit.hpp>

#include <cstdio>

int main(int argc, char** /*argv*/) {
  try {
    hipjit::device_vector<float> x(std::vector<float>{3, 1, 2});
    if (argc > 1) {
      const char* source =
          "template <class T> __global__ void twice(T* p) { p[threadIdx.x] *= 2; }";
      hipjit::compile(source, {"twice<float>"}).kernel("twice<float>").launch({1}, {3}, x.data());
    }
    hipjit::sort(x.begin(), x.end());
    hipjit::inclusive_scan(x.begin(), x.end(), x.begin());
    std::printf("%g\n", hipjit::reduce(x.begin(), x.end()));
  } catch (const hipjit::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
