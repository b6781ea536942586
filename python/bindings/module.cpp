// hipjit._core: the C interface, one Python function for each of its own.

#include <nanobind/stl/optional.h>

#include <cstring>

#include "tensor.hpp"

namespace hipjit::python {
namespace {

PyObject* compilation_error = nullptr;
PyObject* device_error = nullptr;

PyObject* exception_for(hipjit_status status) {
  switch (status) {
    case HIPJIT_ERROR_INVALID_ARGUMENT:
      return PyExc_ValueError;
    case HIPJIT_ERROR_COMPILATION:
      return compilation_error;
    case HIPJIT_ERROR_DEVICE:
      return device_error;
    case HIPJIT_ERROR_OUT_OF_MEMORY:
      return PyExc_MemoryError;
    case HIPJIT_ERROR_SYSTEM:
      return PyExc_OSError;
    default:
      return PyExc_RuntimeError;
  }
}

}  // namespace

void check(hipjit_status status) {
  if (status == HIPJIT_SUCCESS) return;
  const char* const message = hipjit_last_error();
  const nb::object text = nb::steal(
      PyUnicode_DecodeUTF8(message, static_cast<Py_ssize_t>(std::strlen(message)), "replace"));
  PyErr_SetObject(exception_for(status), text.ptr());
  throw nb::python_error();
}

void bind_errors(nb::module_& module) {
  compilation_error = PyErr_NewExceptionWithDoc(
      "hipjit.CompilationError", "A kernel or an operator does not compile. The text is the log.",
      PyExc_RuntimeError, nullptr);
  device_error =
      PyErr_NewExceptionWithDoc("hipjit.DeviceError", "A device is missing, or reports a fault.",
                                PyExc_RuntimeError, nullptr);
  module.attr("CompilationError") = nb::borrow(compilation_error);
  module.attr("DeviceError") = nb::borrow(device_error);
}

Execution::Execution(std::optional<std::uintptr_t> stream, nb::object allocate)
    : m_allocate(std::move(allocate)) {
  m_execution.stream = reinterpret_cast<void*>(stream.value_or(0));
  m_execution.asynchronous = stream ? 1 : 0;
  if (m_allocate.is_none()) return;
  m_allocator = {.allocate = Execution::allocate,
                 .deallocate = [](void*, void*, std::size_t, void*) {},
                 .context = this};
  m_execution.allocator = &m_allocator;
}

void* Execution::allocate(void* self, std::size_t bytes, void* /*stream*/) noexcept {
  auto& execution = *static_cast<Execution*>(self);
  const nb::gil_scoped_acquire locked;
  try {
    return nb::cast<const Tensor&>(execution.m_scratch.emplace_back(execution.m_allocate(bytes)))
        .get()
        ->data;
  } catch (const std::exception&) {
    return nullptr;  // The call then reports that memory has run out.
  }
}

}  // namespace hipjit::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace hipjit::python;
  module.attr("version") = HIPJIT_VERSION;
  nb::class_<Execution>(module, "Execution")
      .def(nb::init<std::optional<std::uintptr_t>, nb::object>(), nb::arg("stream") = nb::none(),
           nb::arg("allocate") = nb::none());
  bind_errors(module);
  bind_operators(module);
  bind_tensors(module);
  bind_algorithms(module);
  bind_kernels(module);
}
