// Light lexical scans. They decide what is worth precompiling, never what a source means.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace hipjit {

using NameSet = std::set<std::string, std::less<>>;

/// Adds the names that the text's directives test, define or undefine.
void add_directive_names(std::string_view text, NameSet& names);

/// Whether standard headers may test the macro: NDEBUG, and the names reserved to them.
bool is_standard_library_switch(std::string_view name);

/// The length of the opening run of comments and #include, #define and #undef lines, up to its last
/// #include. Zero if it includes nothing beyond <hip/...>.
size_t leading_includes_length(std::string_view source);

/// Whether `word` occurs in `text` as a whole identifier.
bool contains_word(std::string_view text, std::string_view word);

}  // namespace hipjit
