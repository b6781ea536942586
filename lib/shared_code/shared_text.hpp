// Host code that devices compile too: HIPJIT_SHARED blocks, shared headers and HIPJIT_LAMBDAs.
//
// This is all that is known of such code, as plain data, so that a recording can hold it.
#pragma once

#include <string>
#include <vector>

#include "support/text.hpp"

namespace hipjit {

/// Where the host compiler saw some text, and what the C library's names meant to it there.
struct HostSite {
  std::string file;
  int line = 0;
  /// The enclosing namespaces, with "" for an unnamed one. Classes and a function may follow them.
  Strings scope;
  bool sees_hipjit = false;  ///< Whether `using namespace hipjit` is in force.
  Strings own_names;         ///< Those that found a declaration of the user's own.
  Strings c_names;           ///< Those that found C's function but not C++'s overloads.
  Strings hipjit_names;      ///< Those that found hipjit's function.

  bool operator==(const HostSite&) const = default;
};

/// One declaration at namespace scope, or a whole header.
struct SharedText {
  std::string text;  ///< A header's is as written. Other text has had its macros expanded.
  HostSite site;
  bool is_header = false;
};

/// Declarations come before those that need them.
using SharedCode = std::vector<SharedText>;

/// Whether two are the same code, wherever each was seen.
inline bool is_same_code(const SharedText& a, const SharedText& b) {
  return a.text == b.text && a.site.scope == b.site.scope;
}

}  // namespace hipjit
