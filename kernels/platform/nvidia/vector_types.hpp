// Gives CUDA's vector types HIP's operators.
#pragma once

#include <hipjit/kernels/platform/common/vector_operators.hpp>

namespace hipjit {
namespace platform {

#define HIPJIT_VECTOR(name, count)         \
  template <>                              \
  struct VectorTraits<name##count> {       \
    using Element = decltype(name##1 ::x); \
    static constexpr int size = count;     \
  };
#define HIPJIT_VECTORS(name) \
  HIPJIT_VECTOR(name, 1) HIPJIT_VECTOR(name, 2) HIPJIT_VECTOR(name, 3) HIPJIT_VECTOR(name, 4)
// CUDA 13 deprecates the widest ones, which HIP does not.
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1215, 1444
HIPJIT_VECTORS(char)
HIPJIT_VECTORS(uchar)
HIPJIT_VECTORS(short)
HIPJIT_VECTORS(ushort)
HIPJIT_VECTORS(int)
HIPJIT_VECTORS(uint)
HIPJIT_VECTORS(long)
HIPJIT_VECTORS(ulong)
HIPJIT_VECTORS(longlong)
HIPJIT_VECTORS(ulonglong)
HIPJIT_VECTORS(float)
HIPJIT_VECTORS(double)
#pragma nv_diagnostic pop
#undef HIPJIT_VECTORS
#undef HIPJIT_VECTOR

}  // namespace platform
}  // namespace hipjit
