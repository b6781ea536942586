// <cuComplex.h> on AMD and the CPU.
#pragma once
#pragma clang system_header

#include <hip/hip_complex.h>

using cuComplex = hipComplex;
using cuFloatComplex = hipFloatComplex;
using cuDoubleComplex = hipDoubleComplex;

#define make_cuComplex make_hipComplex
#define make_cuFloatComplex make_hipFloatComplex
#define make_cuDoubleComplex make_hipDoubleComplex
#define cuCreal hipCreal
#define cuCrealf hipCrealf
#define cuCimag hipCimag
#define cuCimagf hipCimagf
#define cuConj hipConj
#define cuConjf hipConjf
#define cuCadd hipCadd
#define cuCaddf hipCaddf
#define cuCsub hipCsub
#define cuCsubf hipCsubf
#define cuCmul hipCmul
#define cuCmulf hipCmulf
#define cuCdiv hipCdiv
#define cuCdivf hipCdivf
#define cuCabs hipCabs
#define cuCabsf hipCabsf
#define cuCfma hipCfma
#define cuCfmaf hipCfmaf
#define cuComplexDoubleToFloat hipComplexDoubleToFloat
#define cuComplexFloatToDouble hipComplexFloatToDouble
