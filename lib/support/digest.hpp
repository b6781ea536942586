#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace hipjit {

/// A SHA-256 value.
using Digest = std::array<std::uint8_t, 32>;

Digest digest_of(std::string_view bytes);
std::string to_hex(const Digest& digest);

}  // namespace hipjit
