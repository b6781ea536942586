// Every algorithm that hipjit shares with Thrust, on sizes that nothing was tuned for.

#include "cpu/rows.hpp"
#include "surface/rows.hpp"
#include "surface/stream_row.hpp"

namespace bench {

void add_thrust_rows(Suite& suite) {
  const hipjit::Device cpu("cpu");
  const std::vector<Surface> peers = host_surfaces();
  const std::pair<const char*, std::int64_t> sizes[] = {
      {"small", 1'000}, {"medium", 100'003}, {"large", 10'000'019}};
  for (const auto& [size, count] : sizes)
    add_surface_rows(suite, size, {hipjit::par, cpu, count, count + 1, 1}, peers);
  add_stream_cases(suite, hipjit::par, cpu, "OpenMP", openmp_stream<float>());
  add_stream_cases(suite, hipjit::par, cpu, "OpenMP", openmp_stream<double>());
}

}  // namespace bench
