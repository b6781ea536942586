#include "cpu/rows.hpp"
#include "stream_row.hpp"

namespace bench {

void add_stream_rows(Suite& suite) {
  const hipjit::Device cpu("cpu");
  add_stream_cases(suite, hipjit::par, cpu, "OpenMP", openmp_stream<float>());
  add_stream_cases(suite, hipjit::par, cpu, "OpenMP", openmp_stream<double>());
}

}  // namespace bench
