// All the code that the program and its libraries have shared.
//
// Each block and header registers itself when its file is initialised. Its text is copied, and
// stays for the life of the process, so unloading a library invalidates nothing.
#pragma once

#include <optional>
#include <typeinfo>

#include "shared_code/selection.hpp"

namespace hipjit {

/// How many blocks and headers have been registered. While it stays the same, so do the answers.
std::size_t shared_code_count();

/// Whether `text` has the name of any shared declaration. It is quick where it has none.
bool mentions_shared_name(std::string_view text);

/// What `text` may need, if it stands at `site`, and at `position` in `unit`. Names that `excluded`
/// declares at the same scope are left out.
SharedCode shared_code_for(std::string_view text, const HostSite& site, Unit unit,
                           int position = INT_MAX, std::string_view excluded = {});

/// The name of a class or enum, valid at the global scope of shared code, if that declares it.
std::optional<std::string> shared_name_of(const std::type_info& type, Unit unit);

/// A function's declarator as the symbol table of its program or library has it, such as
/// "geo::cell(float)". Throws if that was stripped.
std::string function_at(const void* address);

}  // namespace hipjit
