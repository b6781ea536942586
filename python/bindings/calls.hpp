// What every binding does around a call of the C interface: it says where the call runs, lets other
// Python threads go on meanwhile, and turns a failure into an exception.
#pragma once

#include <hipjit/hipjit.h>
#include <nanobind/nanobind.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hipjit::python {

namespace nb = nanobind;

void bind_errors(nb::module_& module);
void bind_operators(nb::module_& module);
void bind_tensors(nb::module_& module);
void bind_algorithms(nb::module_& module);
void bind_kernels(nb::module_& module);

/// Raises the Python exception that fits a failure.
void check(hipjit_status status);

/// Calls a function of the C interface without the interpreter's lock, since it may compile or
/// wait.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  hipjit_status status = HIPJIT_SUCCESS;
  {
    const nb::gil_scoped_release unlocked;
    status = function(arguments...);
  }
  check(status);
}

struct Type {
  hipjit_type handle;
};

struct Op {
  std::unique_ptr<hipjit_op_t, void (*)(hipjit_op)> owner{nullptr, hipjit_op_destroy};
};

inline hipjit_op handle_of(const Op* op) { return op ? op->owner.get() : nullptr; }

/// Where one call runs. Scratch memory that it has been given stays alive as long as it does.
class Execution {
 public:
  /// With a stream, calls only enqueue. `allocate(bytes)` returns a Tensor of that size.
  Execution(std::optional<std::uintptr_t> stream, nb::object allocate);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;

  const hipjit_execution* get() const { return &m_execution; }

 private:
  static void* allocate(void* self, std::size_t bytes, void* stream) noexcept;

  hipjit_allocator m_allocator{};
  hipjit_execution m_execution{};
  nb::object m_allocate;
  std::vector<nb::object> m_scratch;
};

}  // namespace hipjit::python
