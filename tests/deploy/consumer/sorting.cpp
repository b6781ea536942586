// Sorts, scans and reduces 3, 1, 2 and as many zeros as ITEMS asks for, by COMPARATOR if that is
// set. With an argument it also launches a kernel of its own.
#include <hipjit/hipjit.hpp>

#include <cstdio>
#include <cstdlib>

int main(int argc, char** /*argv*/) {
  try {
    std::vector<float> items{3, 1, 2};
    if (const char* count = std::getenv("ITEMS")) items.resize(std::strtoul(count, nullptr, 10));
    hipjit::device_vector<float> x(items);
    if (argc > 1) {
      const char* source =
          "template <class T> __global__ void twice(T* p) { p[threadIdx.x] *= 2; }";
      hipjit::compile(source, {"twice<float>"}).kernel("twice<float>").launch({1}, {3}, x.data());
    }
    if (const char* comparator = std::getenv("COMPARATOR")) {
      hipjit::sort(x.begin(), x.end(), hipjit::op(comparator));
    } else {
      hipjit::sort(x.begin(), x.end());
    }
    hipjit::inclusive_scan(x.begin(), x.end(), x.begin());
    std::printf("%g\n", hipjit::reduce(x.begin(), x.end()));
  } catch (const hipjit::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
