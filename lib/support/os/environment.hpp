#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace hipjit {

/// The variable's value. An empty one counts as unset.
std::optional<std::string> environment(const char* name);

/// A positive whole number, optionally with K, M, G or T (powers of 1024). Throws if malformed.
std::optional<std::uint64_t> environment_quantity(const char* name);

/// Parses as environment_quantity does; `what` names the text's origin in the error.
std::uint64_t parse_quantity(const std::string& value, const std::string& what);

/// Differs between processors that code tuned for one may not run on.
const std::array<unsigned, 6>& processor_features();

}  // namespace hipjit
