// Kernels, compiled once and remembered by their description.
#pragma once

#include <span>

#include "algorithms/dispatch/kernel.hpp"
#include "runtime/backend.hpp"

namespace hipjit {

/// Throws a short compilation error if the kernel does not compile.
std::shared_ptr<const Artifact> compile_kernel(const KernelSpec& kernel, std::string_view target);

/// Null until function_for() has been called with the same kernel and device.
const Function* find_function(const KernelSpec& kernel, const Backend& backend);
const Function& function_for(const KernelSpec& kernel, Backend& backend);

const Type& result_type(const Operand& op, std::span<const Type* const> operands,
                        std::string_view target);

}  // namespace hipjit
