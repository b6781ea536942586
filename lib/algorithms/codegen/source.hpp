// A kernel's description -> its source text, and a compiler's log -> a short error.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/dispatch/kernel.hpp"
#include "compile/request.hpp"

namespace hipjit {

/// Arguments beyond this size reach the kernel through memory.
inline constexpr std::size_t k_most_argument_bytes = 4096;

/// Its one name expression is the kernel, which takes the tree's words as a single struct.
Request kernel_request(const KernelSpec& kernel, const std::string& target);

/// Its one name expression is a kernel template instantiated with the `value` of the type that the
/// kernel's function returns, which the lowered name thus reveals.
Request probe_request(const KernelSpec& kernel, const std::string& target);

/// The first error in the log, shown in the user's own text if it passed through there.
std::string explain_failure(const KernelSpec& kernel, const Request& request, std::string_view log);

}  // namespace hipjit
