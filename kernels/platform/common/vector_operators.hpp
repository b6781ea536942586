// HIP's element-wise operators on float4 and its kin. A source's own overloads take precedence.
#pragma once

#include <hipjit/kernels/platform/common/traits.hpp>

namespace hipjit {
namespace platform {

/// The platform specialises it for its vector types, with `Element` and `size`.
template <class Vector>
struct VectorTraits {};

template <class Vector>
using Element = typename VectorTraits<Vector>::Element;

template <class Vector, class Result = Vector>
using IfVector = If<(VectorTraits<Vector>::size > 0), Result>;

template <int index>
struct Member {};
#define HIPJIT_MEMBER(index, name)                                           \
  template <class Vector>                                                    \
  __device__ __forceinline__ auto member(Vector& vector, Member<index>, int) \
      -> decltype(&vector.name) {                                            \
    return &vector.name;                                                     \
  }
HIPJIT_MEMBER(1, y)
HIPJIT_MEMBER(2, z)
HIPJIT_MEMBER(3, w)
#undef HIPJIT_MEMBER
template <class Vector, int index>
__device__ __forceinline__ auto member(Vector& vector, Member<index>, long) -> decltype(&vector.x) {
  return &vector.x;
}

/// Calls `apply(a.x, b.x)`, and so on for each member.
template <class Vector, class Apply>
__device__ __forceinline__ Vector& for_members(Vector& a, const Vector b, Apply apply) {
  constexpr int size = VectorTraits<Vector>::size;
  apply(a.x, b.x);
  if (size > 1) apply(*member(a, Member<1>(), 0), *member(b, Member<1>(), 0));
  if (size > 2) apply(*member(a, Member<2>(), 0), *member(b, Member<2>(), 0));
  if (size > 3) apply(*member(a, Member<3>(), 0), *member(b, Member<3>(), 0));
  return a;
}

template <class Vector>
__device__ __forceinline__ Vector broadcast(Element<Vector> value) {
  Vector vector{};
  return for_members(vector, vector, [value](Element<Vector>& to, Element<Vector>) { to = value; });
}

}  // namespace platform
}  // namespace hipjit

#define HIPJIT_VECTOR_FUNCTION(Result) \
  template <class Vector>              \
  __device__ __forceinline__ hipjit::platform::IfVector<Vector, Result>
#define HIPJIT_ELEMENT hipjit::platform::Element<Vector>

#define HIPJIT_BINARY(op, compound)                                                               \
  HIPJIT_VECTOR_FUNCTION(Vector&) operator compound(Vector& a, const Vector& b) {                 \
    return hipjit::platform::for_members(                                                         \
        a, b, [](HIPJIT_ELEMENT& x, HIPJIT_ELEMENT y) { x compound y; });                         \
  }                                                                                               \
  HIPJIT_VECTOR_FUNCTION(Vector&) operator compound(Vector& a, HIPJIT_ELEMENT b) {                \
    return a compound hipjit::platform::broadcast<Vector>(b);                                     \
  }                                                                                               \
  HIPJIT_VECTOR_FUNCTION(Vector) operator op(Vector a, const Vector& b) { return a compound b; }  \
  HIPJIT_VECTOR_FUNCTION(Vector) operator op(Vector a, HIPJIT_ELEMENT b) { return a compound b; } \
  HIPJIT_VECTOR_FUNCTION(Vector) operator op(HIPJIT_ELEMENT a, const Vector& b) {                 \
    return hipjit::platform::broadcast<Vector>(a) op b;                                           \
  }
HIPJIT_BINARY(+, +=)
HIPJIT_BINARY(-, -=)
HIPJIT_BINARY(*, *=)
HIPJIT_BINARY(/, /=)
HIPJIT_BINARY(%, %=)
HIPJIT_BINARY(&, &=)
HIPJIT_BINARY(|, |=)
HIPJIT_BINARY(^, ^=)
HIPJIT_BINARY(<<, <<=)
HIPJIT_BINARY(>>, >>=)
#undef HIPJIT_BINARY

HIPJIT_VECTOR_FUNCTION(Vector) operator-(Vector a) {
  return hipjit::platform::for_members(a, a, [](HIPJIT_ELEMENT& x, HIPJIT_ELEMENT y) { x = -y; });
}
HIPJIT_VECTOR_FUNCTION(Vector) operator~(Vector a) { return a ^ HIPJIT_ELEMENT(-1); }
HIPJIT_VECTOR_FUNCTION(Vector&) operator++(Vector & a) { return a += HIPJIT_ELEMENT(1); }
HIPJIT_VECTOR_FUNCTION(Vector&) operator--(Vector & a) { return a -= HIPJIT_ELEMENT(1); }
HIPJIT_VECTOR_FUNCTION(Vector) operator++(Vector & a, int) {
  const Vector old = a;
  ++a;
  return old;
}
HIPJIT_VECTOR_FUNCTION(Vector) operator--(Vector & a, int) {
  const Vector old = a;
  --a;
  return old;
}

HIPJIT_VECTOR_FUNCTION(bool) operator==(Vector a, const Vector & b) {
  bool equal = true;
  hipjit::platform::for_members(a, b,
                                [&equal](HIPJIT_ELEMENT x, HIPJIT_ELEMENT y) { equal &= x == y; });
  return equal;
}
HIPJIT_VECTOR_FUNCTION(bool) operator==(const Vector & a, HIPJIT_ELEMENT b) {
  return a == hipjit::platform::broadcast<Vector>(b);
}
HIPJIT_VECTOR_FUNCTION(bool) operator==(HIPJIT_ELEMENT a, const Vector & b) { return b == a; }
HIPJIT_VECTOR_FUNCTION(bool) operator!=(const Vector & a, const Vector & b) { return !(a == b); }
HIPJIT_VECTOR_FUNCTION(bool) operator!=(const Vector & a, HIPJIT_ELEMENT b) { return !(a == b); }
HIPJIT_VECTOR_FUNCTION(bool) operator!=(HIPJIT_ELEMENT a, const Vector & b) { return !(b == a); }

#undef HIPJIT_ELEMENT
#undef HIPJIT_VECTOR_FUNCTION
