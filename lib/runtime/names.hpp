// The names of a program's kernels and variables: as users write them, and as symbols.
#pragma once

#include <string>
#include <string_view>

#include "code_object/elf.hpp"
#include "compile/request.hpp"

namespace hipjit {

/// What two spellings of one name have in common.
std::string lookup_key(std::string_view name);

/// How source would name a symbol: "ns::fill<int>" for "_ZN2ns4fillIiEEvPT_".
std::string source_name(std::string_view symbol);

Strings kernel_symbols(const ElfFile& code, Platform platform);

/// The kernels that the source plainly defines, templates aside. It only saves asking the compiler
/// first. It leaves out what is in doubt, since a wrong guess costs a compile that is never cached.
Strings guess_kernels(std::string_view source);

}  // namespace hipjit
