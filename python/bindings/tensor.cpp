#include "tensor.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <numeric>

namespace hipjit::python {
namespace {

using Extents = std::vector<std::int64_t>;

/// The capsule is left unconsumed, so it frees the array's description when the tensor lets it go.
Tensor from_capsule(const nb::capsule& capsule) {
  const std::string_view name = capsule.name() ? capsule.name() : "";
  hipjit_tensor tensor;
  if (name == "dltensor_versioned") {
    check(hipjit_tensor_from_dlpack_versioned(capsule.data(), &tensor));
  } else if (name == "dltensor") {
    check(hipjit_tensor_from_dlpack(capsule.data(), &tensor));
  } else {
    throw nb::type_error("__dlpack__ did not return an unused DLPack capsule");
  }
  return {tensor, capsule};
}

Tensor from_address(std::uintptr_t address, Type type, const Extents& shape,
                    const std::optional<Extents>& strides, bool is_read_only, nb::object owner) {
  if (strides && strides->size() != shape.size()) throw nb::value_error("each axis needs a stride");
  return {{reinterpret_cast<void*>(address), type.handle, static_cast<int>(shape.size()),
           shape.data(), strides ? strides->data() : nullptr, is_read_only ? 1 : 0},
          std::move(owner)};
}

/// A new array in hipjit's own memory, for libraries that cannot make one to be written into.
nb::ndarray<nb::array_api> allocate(const std::vector<std::size_t>& shape, std::uint8_t code,
                                    std::uint8_t bits, const std::string& device,
                                    std::pair<int, int> dlpack_device) {
  struct Memory {
    ~Memory() { hipjit_free(device.c_str(), data); }
    std::string device;
    void* data = nullptr;
  };
  auto memory = std::make_unique<Memory>(device);
  std::size_t bytes = bits / 8;
  for (const std::size_t extent : shape) {
    if (__builtin_mul_overflow(bytes, extent, &bytes)) throw std::bad_alloc();
  }
  call(hipjit_allocate, device.c_str(), std::max<std::size_t>(bytes, 1), &memory->data);
  void* const data = memory->data;
  const nb::capsule owner(memory.release(),
                          [](void* own) noexcept { delete static_cast<Memory*>(own); });
  return {data,    shape.size(),    shape.data(),        owner,
          nullptr, {code, bits, 1}, dlpack_device.first, dlpack_device.second};
}

nb::tuple shape_of(const Tensor& tensor) {
  const hipjit_tensor& described = *tensor.get();
  auto shape = nb::steal<nb::tuple>(PyTuple_New(described.rank));
  for (int axis = 0; axis < described.rank; ++axis)
    PyTuple_SetItem(shape.ptr(), axis, PyLong_FromLongLong(described.shape[axis]));
  return shape;
}

const char* device_of(const Tensor& tensor) {
  const char* device = nullptr;
  check(hipjit_device_owning(tensor.get()->data, &device));
  return device;
}

/// Waits for the stream, and reads one int64.
std::int64_t read_count(const Execution& execution, const Tensor& count) {
  hipjit_execution where = *execution.get();
  where.device = device_of(count);
  std::int64_t value = 0;
  call(hipjit_synchronize, &where);
  call(hipjit_copy, where.device, &value, count.get()->data, sizeof(value));
  return value;
}

}  // namespace

Tensor::Tensor(const hipjit_tensor& described, nb::object owner)
    : m_extents(2 * static_cast<std::size_t>(described.rank)),
      m_tensor(described),
      m_owner(std::move(owner)) {
  const auto strides = std::copy_n(described.shape, described.rank, m_extents.begin());
  if (described.strides) {
    std::copy_n(described.strides, described.rank, strides);
  } else {
    std::exclusive_scan(std::make_reverse_iterator(strides), m_extents.rend(), m_extents.rbegin(),
                        std::int64_t{1}, std::multiplies());
  }
  m_tensor.shape = m_extents.data();
  m_tensor.strides = m_extents.data() + described.rank;
}

std::int64_t Tensor::size() const {
  return std::reduce(m_tensor.shape, m_tensor.strides, std::int64_t{1}, std::multiplies());
}

bool Tensor::is_contiguous() const {
  std::int64_t expected = 1;
  for (int axis = m_tensor.rank - 1; axis >= 0; --axis) {
    if (m_tensor.shape[axis] != 1 && m_tensor.strides[axis] != expected) return size() == 0;
    expected *= m_tensor.shape[axis];
  }
  return true;
}

Tensor Tensor::narrow(int axis, std::int64_t start, std::int64_t length) const {
  if (axis < 0 || axis >= m_tensor.rank || start < 0 || length < 0 ||
      length > m_tensor.shape[axis] - start)
    throw nb::index_error("the slice lies outside the tensor");
  Tensor result = *this;
  result.m_extents[axis] = length;
  if (m_tensor.data) {
    const auto item = static_cast<std::int64_t>(hipjit_type_size(m_tensor.type));
    result.m_tensor.data =
        static_cast<char*>(m_tensor.data) + start * m_tensor.strides[axis] * item;
  }
  return result;
}

Tensor Tensor::reshape(const Extents& shape) const {
  if (!is_contiguous() ||
      std::reduce(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies()) != size())
    throw nb::value_error("the tensor cannot take that shape");
  return {{m_tensor.data, m_tensor.type, static_cast<int>(shape.size()), shape.data(), nullptr,
           m_tensor.read_only},
          m_owner};
}

void bind_tensors(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def_static("from_dlpack", from_capsule)
      .def_static("from_address", from_address, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
                  nb::arg(), nb::arg())
      .def_prop_ro("shape", shape_of)
      .def_prop_ro("size", &Tensor::size)
      .def_prop_ro("dtype",
                   [](const Tensor& tensor) { return hipjit_type_name(tensor.get()->type); })
      .def_prop_ro("device", device_of)
      .def("narrow", &Tensor::narrow)
      .def("reshape", &Tensor::reshape);
  module.def("allocate", allocate);
  module.def("read_count", read_count);
}

}  // namespace hipjit::python
