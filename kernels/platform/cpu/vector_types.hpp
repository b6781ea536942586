// float4 and its kin, with the layout and constructors that they have on AMD.
#pragma once

#include <hipjit/kernels/platform/common/vector_operators.hpp>

template <class Type, unsigned size>
struct HIP_vector_type;

template <class Type>
struct HIP_vector_type<Type, 1> {
  HIP_vector_type() = default;
  template <class X>
  constexpr HIP_vector_type(X x) : x(x) {}

  Type x;
};

template <class Type>
struct alignas(2 * sizeof(Type)) HIP_vector_type<Type, 2> {
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(Type all) : x(all), y(all) {}
  template <class X, class Y>
  constexpr HIP_vector_type(X x, Y y) : x(x), y(y) {}

  Type x, y;
};

template <class Type>
struct HIP_vector_type<Type, 3> {
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(Type all) : x(all), y(all), z(all) {}
  template <class X, class Y, class Z>
  constexpr HIP_vector_type(X x, Y y, Z z) : x(x), y(y), z(z) {}

  Type x, y, z;
};

template <class Type>
struct alignas(4 * sizeof(Type)) HIP_vector_type<Type, 4> {
  HIP_vector_type() = default;
  constexpr explicit HIP_vector_type(Type all) : x(all), y(all), z(all), w(all) {}
  template <class X, class Y, class Z, class W>
  constexpr HIP_vector_type(X x, Y y, Z z, W w) : x(x), y(y), z(z), w(w) {}

  Type x, y, z, w;
};

namespace hipjit {
namespace platform {

template <class Type, unsigned count>
struct VectorTraits<HIP_vector_type<Type, count>> {
  using Element = Type;
  static constexpr int size = count;
};

}  // namespace platform
}  // namespace hipjit

#define HIPJIT_VECTORS(name, Type)                                                       \
  using name##1 = HIP_vector_type<Type, 1>;                                              \
  using name##2 = HIP_vector_type<Type, 2>;                                              \
  using name##3 = HIP_vector_type<Type, 3>;                                              \
  using name##4 = HIP_vector_type<Type, 4>;                                              \
  template <int size = 1>                                                                \
  constexpr HIP_vector_type<Type, size> make_##name##1(Type x) {                         \
    return {x};                                                                          \
  }                                                                                      \
  template <int size = 2>                                                                \
  constexpr HIP_vector_type<Type, size> make_##name##2(Type x, Type y) {                 \
    return {x, y};                                                                       \
  }                                                                                      \
  template <int size = 3>                                                                \
  constexpr HIP_vector_type<Type, size> make_##name##3(Type x, Type y, Type z) {         \
    return {x, y, z};                                                                    \
  }                                                                                      \
  template <int size = 4>                                                                \
  constexpr HIP_vector_type<Type, size> make_##name##4(Type x, Type y, Type z, Type w) { \
    return {x, y, z, w};                                                                 \
  }
HIPJIT_VECTORS(char, char)
HIPJIT_VECTORS(uchar, unsigned char)
HIPJIT_VECTORS(short, short)
HIPJIT_VECTORS(ushort, unsigned short)
HIPJIT_VECTORS(int, int)
HIPJIT_VECTORS(uint, unsigned)
HIPJIT_VECTORS(long, long)
HIPJIT_VECTORS(ulong, unsigned long)
HIPJIT_VECTORS(longlong, long long)
HIPJIT_VECTORS(ulonglong, unsigned long long)
HIPJIT_VECTORS(float, float)
HIPJIT_VECTORS(double, double)
#undef HIPJIT_VECTORS

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}

  unsigned x, y, z;
};
