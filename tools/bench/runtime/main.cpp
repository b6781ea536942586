// Times launching and running kernels beside the driver, NVRTC and OpenMP.
#include <hipjit/device.hpp>

#include "rows.hpp"

int main(int argc, char** argv) {
  return bench::run_suite(argc, argv, [](bench::Suite& suite) {
    suite.name = "runtime";
    suite.platform["device"] = hipjit::Device().properties().name;
    suite.platform["processor"] = hipjit::Device("cpu").properties().name;
    bench::add_cpu_rows(suite);
    bench::add_nvidia_rows(suite);
  });
}
