hipjit_add_module(
  runtime
  SOURCES arguments.cpp compile.cpp device.cpp devices.cpp embedded.cpp entry_points.cpp kernel.cpp module.cpp
          names.cpp program.cpp scratch.cpp
          amd/hip_driver.cpp nvidia/cuda_driver.cpp gpu/driver.cpp gpu/gpu_backend.cpp
          cpu/context_switch.cpp cpu/cpu_backend.cpp cpu/cpu_module.cpp cpu/scheduler.cpp
          cpu/stacks.cpp cpu/thread_pool.cpp cpu/wave.cpp
  DEPENDS hipjit_compile)
# For platform/cpu/abi.hpp, which kernels include too.
target_include_directories(hipjit_runtime PRIVATE "${PROJECT_SOURCE_DIR}/kernels")
