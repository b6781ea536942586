#include "rows.hpp"

namespace bench {

#ifdef __x86_64__
__attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif
void openmp_triad(double* a, const double* b, const double* c, double scalar, std::size_t count) {
#pragma omp parallel for simd schedule(static)
  for (std::size_t i = 0; i < count; ++i) a[i] = b[i] + scalar * c[i];
}

}  // namespace bench
