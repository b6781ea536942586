# Puts the common algorithms in libhipjit, so that a first call compiles nothing.
option(HIPJIT_PRECOMPILE "Ship sort, scan and reduce precompiled; the build then needs a toolchain" OFF)
set(HIPJIT_PRECOMPILE_ARCHITECTURES "gfx906;gfx908;gfx90a;gfx1030;cpu" CACHE STRING
    "The targets of HIPJIT_PRECOMPILE")
set(HIPJIT_PRECOMPILE_TYPES common CACHE STRING "The types of HIPJIT_PRECOMPILE")
set(HIPJIT_PRECOMPILE_CPU_LEVELS "3;4" CACHE STRING "The x86-64 levels of HIPJIT_PRECOMPILE")

if(HIPJIT_PRECOMPILE)
  hipjit_add_kernels(hipjit ARCHITECTURES ${HIPJIT_PRECOMPILE_ARCHITECTURES}
                     TYPES ${HIPJIT_PRECOMPILE_TYPES} CPU_LEVELS ${HIPJIT_PRECOMPILE_CPU_LEVELS})
endif()
