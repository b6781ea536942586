// Every algorithm that hipjit shares with Thrust, as plain calls that wait, by wall clock.

#include "gpu/rows.hpp"
#include "surface/rows.hpp"
#include "surface/stream_row.hpp"

namespace bench {

void add_thrust_rows(Suite& suite) {
  constexpr std::int64_t k_small = 1 << 12;
  constexpr std::int64_t k_odd = 3'000'017;
  constexpr std::int64_t k_large = 1 << 26;
  const hipjit::Device gpu("nvidia:0");
  hipjit::Policy waiting = policy();
  waiting.waits = true;
  const Surface plain{"Thrust", thrust_surface(false)};
  const Surface caching{"Thrust, caching", thrust_surface(true)};

  // CUDA serves small allocations from 2 MiB blocks. Unless the program happens to keep such a
  // block in use, as with "small", each of Thrust's calls maps and unmaps one, as with "slice".
  add_surface_rows(suite, "small", {waiting, gpu, k_small, k_small}, {plain});
  add_surface_rows(suite, "slice", {waiting, gpu, k_small, 1 << 20}, {plain});
  add_surface_rows(suite, "medium", {waiting, gpu, k_odd, k_odd + 1, 1}, {plain, caching});
  add_surface_rows(suite, "large", {waiting, gpu, k_large, k_large}, {plain, caching});
  add_stream_cases(suite, waiting, gpu, "Thrust", thrust_stream<float>());
  add_stream_cases(suite, waiting, gpu, "Thrust", thrust_stream<double>());
}

}  // namespace bench
