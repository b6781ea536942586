#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace hipjit {

/// A SHA-256 value.
using Digest = std::array<std::uint8_t, 32>;

Digest digest_of(std::string_view bytes);

/// Reads the file in pieces; throws if it cannot.
Digest digest_of_file(const std::string& path);

std::string to_hex(const Digest& digest);

}  // namespace hipjit
