// The names of a program's kernels and variables.
#pragma once

#include <string>
#include <string_view>

#include "compile/request.hpp"
#include "support/elf.hpp"

namespace hipjit {

/// What two spellings of one name have in common.
std::string lookup_key(std::string_view name);

/// How source would name a symbol: "ns::fill<int>" for "_ZN2ns4fillIiEEvPT_".
std::string source_name(std::string_view symbol);

Strings kernel_symbols(const ElfFile& code, Platform platform);

/// The kernels that the source appears to define, templates aside. It reads neither macros nor
/// headers, so it may be wrong either way: it only saves asking the compiler first.
Strings guess_kernels(std::string_view source);

}  // namespace hipjit
