# Puts the common algorithms in libhipjit, so that a first call compiles nothing.
option(HIPJIT_PRECOMPILE "Ship sort, scan and reduce precompiled; the build then needs a toolchain" OFF)
set(HIPJIT_PRECOMPILE_ARCHITECTURES "" CACHE STRING
    "The targets of HIPJIT_PRECOMPILE; by default the CPU, and the usual cards that the toolchain knows")
set(HIPJIT_PRECOMPILE_TYPES common CACHE STRING "The types of HIPJIT_PRECOMPILE")
set(HIPJIT_PRECOMPILE_CPU_LEVELS "3;4" CACHE STRING "The x86-64 levels of HIPJIT_PRECOMPILE")

# hipjit is not built yet, so this asks the compiler that the environment selects. Where there is
# none to ask, all the cards stay.
function(hipjit_usual_architectures result)
  find_program(hipcc hipcc HINTS ENV HIP_PATH ENV ROCM_PATH PATHS /opt/rocm PATH_SUFFIXES bin NO_CACHE)
  set(driver "${hipcc}")
  if(EXISTS "$ENV{HIP_CLANG_PATH}/clang")
    set(driver "$ENV{HIP_CLANG_PATH}/clang" -nogpulib -nogpuinc)
  endif()
  set(known "")
  # Instinct MI50 to MI350; Radeon RX 6900, 7900 and 9070; Ryzen AI Max.
  foreach(card IN ITEMS gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201 gfx1151)
    set(answer "")
    if(driver)
      execute_process(COMMAND ${driver} "-###" -x hip --offload-arch=${card} --cuda-device-only -c /dev/null
                      OUTPUT_VARIABLE answer ERROR_VARIABLE answer)
    endif()
    if(answer MATCHES "error: [^\n]*${card}")
      message(WARNING "hipjit: nothing is precompiled for ${card}; set HIP_PATH to a ROCm that knows it")
    else()
      list(APPEND known ${card})
    endif()
  endforeach()
  set(${result} ${known} cpu PARENT_SCOPE)
endfunction()

if(HIPJIT_PRECOMPILE)
  set(precompiled_architectures ${HIPJIT_PRECOMPILE_ARCHITECTURES})
  if(NOT precompiled_architectures)
    hipjit_usual_architectures(precompiled_architectures)
  endif()
  message(STATUS "hipjit: precompiling for ${precompiled_architectures}")
  hipjit_add_kernels(hipjit ARCHITECTURES ${precompiled_architectures}
                     TYPES ${HIPJIT_PRECOMPILE_TYPES} CPU_LEVELS ${HIPJIT_PRECOMPILE_CPU_LEVELS})
endif()
