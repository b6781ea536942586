#pragma once

#include "support/text.hpp"

namespace hipjit::test {

/// Gives the bytes after the first to the parser that the first selects. True if it accepts them.
/// Anything but acceptance or a hipjit::Error is a fault.
bool parse_anything(std::string_view input);

/// An input that each parser accepts.
Strings seed_inputs();

}  // namespace hipjit::test
