#pragma once

#include <cstddef>

#include "harness/suite.hpp"

namespace bench {

void add_cpu_rows(Suite& suite);
void add_nvidia_rows(Suite& suite);

/// a = b + scalar * c, as an OpenMP loop built for the widest vectors that this processor has.
void openmp_triad(double* a, const double* b, const double* c, double scalar, std::size_t count);

}  // namespace bench
