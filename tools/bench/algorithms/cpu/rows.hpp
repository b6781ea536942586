// Each function adds its rows to the CPU benchmark.
#pragma once

#include "harness/suite.hpp"

namespace bench {

void add_reduce_rows(Suite& suite);
void add_sort_rows(Suite& suite);
void add_thrust_rows(Suite& suite);

}  // namespace bench
