// One file that g++ compiles with hipjit and nvcc with Thrust; time.sh compares the two.
#ifdef __NVCC__
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
namespace library = thrust;
#else
#include <hipjit/hipjit.hpp>
namespace library = hipjit;
#endif

int sum_of_prefix_sums(library::device_vector<int>& items) {
  library::sort(items.begin(), items.end());
  library::inclusive_scan(items.begin(), items.end(), items.begin());
  return library::reduce(items.begin(), items.end());
}
