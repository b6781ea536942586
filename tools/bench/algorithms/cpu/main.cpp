// hipjit's algorithms on the CPU device, beside Thrust's CPU back ends and the standard library.

#include <hipjit/device.hpp>

#include <cstring>

#include "cpu/rows.hpp"

namespace bench {
namespace {

/// Of one thread.
double copy_bandwidth() {
  const std::vector<char> from(1U << 28, 1);
  std::vector<char> to(from.size());
  Trial trial;
  trial.time("copy", wall_clock, [&] { std::memcpy(to.data(), from.data(), to.size()); });
  return 2 * static_cast<double>(from.size()) / trial.timings().front().seconds;
}

void describe(Suite& suite) {
  const hipjit::DeviceProperties cpu = hipjit::Device("cpu").properties();
  suite.platform = {{"device", cpu.name},
                    {"threads", std::to_string(cpu.multiprocessors)},
                    {"compiler", __VERSION__}};
  suite.name = "hipjit on " + cpu.name;
  suite.copy_bandwidth = copy_bandwidth();
  add_reduce_rows(suite);
  add_sort_rows(suite);
  add_thrust_rows(suite);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_suite(argc, argv, bench::describe); }
