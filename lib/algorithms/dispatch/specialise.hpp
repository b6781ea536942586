// Kernels, compiled once and remembered by their description.
#pragma once

#include <span>

#include "algorithms/dispatch/kernel.hpp"
#include "algorithms/recorded/dry_run.hpp"
#include "deploy/default_compiler.hpp"
#include "runtime/backend.hpp"

namespace hipjit {

/// Equal for kernels that have the same code, within this process.
std::string_view key_of(const KernelSpec& kernel);

Request request_for_kernel(const KernelSpec& kernel, std::string_view target);

/// Throws a short compilation error if the kernel does not compile.
std::shared_ptr<const Artifact> compile_kernel(const KernelSpec& kernel, std::string_view target,
                                               const Compiler& compiler = default_compiler());

/// Each device keeps a limited number of kernels loaded. This one stays while it is held.
using HeldFunction = std::shared_ptr<const Function>;

/// Null unless the kernel is loaded on the device.
HeldFunction find_function(const KernelSpec& kernel, const Backend& backend);
/// Compiles and loads it if it is not.
HeldFunction function_for(const KernelSpec& kernel, Backend& backend);

const Type& result_type(const Operand& op, std::span<const Type* const> operands,
                        std::string_view target, detail::DryRun* dry_run);

/// Asks the compiler each time, where result_type() remembers.
const Type& probed_type(const KernelSpec& probe, std::string_view target, const Compiler& compiler);

}  // namespace hipjit
