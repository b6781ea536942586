// A view of another library's array, which it keeps alive.
#pragma once

#include <hipjit/tensor.h>

#include "calls.hpp"

namespace hipjit::python {

class Tensor {
 public:
  /// `strides` are in items; none is row-major order.
  Tensor(const hipjit_tensor& described, nb::object owner);
  Tensor(const Tensor& other) : Tensor(other.m_tensor, other.m_owner) {}
  Tensor& operator=(const Tensor&) = delete;

  const hipjit_tensor* get() const { return &m_tensor; }
  std::int64_t size() const;
  bool is_contiguous() const;

  /// `length` items along an axis, from `start`.
  Tensor narrow(int axis, std::int64_t start, std::int64_t length) const;
  /// Of a contiguous tensor.
  Tensor reshape(const std::vector<std::int64_t>& shape) const;

 private:
  std::vector<std::int64_t> m_extents;  ///< The shape, and then the strides.
  hipjit_tensor m_tensor;
  nb::object m_owner;
};

inline const hipjit_tensor* handle_of(const Tensor* tensor) {
  return tensor ? tensor->get() : nullptr;
}

}  // namespace hipjit::python
