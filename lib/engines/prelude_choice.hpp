// What surrounds a source in one attempt to compile it.
//
// The first attempt has the platform's own prelude and nothing else, so on AMD a source that hipRTC
// compiles means what it does there. Only the diagnostics of a failed attempt change the choice
// (remedies.hpp). It is part of what a source means, so it never depends on a cache or an engine.
#pragma once

#include <set>
#include <string>

#include "compile/options.hpp"

namespace hipjit {

using NameSet = std::set<std::string, std::less<>>;

/// Holds the <hip/...> headers for NVIDIA and the CPU, among the built-in headers.
constexpr std::string_view k_hip_headers_folder = "hipjit/kernels/platform/common/include/";

/// A declaration in hipRTC's header.
struct Declaration {
  std::size_t line = 0;
  std::string name;

  auto operator<=>(const Declaration&) const = default;
};

struct PreludeChoice {
  bool builtin_header = true;
  bool default_device = false;  ///< Unannotated functions are device functions.
  NameSet extras;               ///< Small headers for what hipcc or NVRTC predefine.
  NameSet hidden_names;         ///< The source defines these itself.
  NameSet hidden_macros;        ///< The source uses these names for something else.

  // With Clang.
  bool cuda_headers = false;      ///< CUDA's header names stand for HIP's headers.
  bool redefines_macros = false;  ///< The source may redefine the prelude's macros under -Werror.

  // On AMD.
  bool standard_library = false;
  bool installed_headers = false;  ///< HIP's own headers, as under hipcc, in place of hipRTC's.
  bool macros_last = false;        ///< The options' macros stay out of the prelude.
  std::set<Declaration> clashes;   ///< These give way to the source's own.
  NameSet replaced_names;          ///< An extra defines these in the prelude's place.

  // On the CPU.
  bool own_math_functions = false;  ///< The C library's give way to the source's own.

  // With NVRTC.
  bool whole_runtime = false;   ///< No --minimal.
  bool raises_dialect = false;  ///< To C++17, which libcu++ needs.

  bool operator==(const PreludeChoice&) const = default;
};

/// `lines`, with each of the names renamed to __hipjit_NAME within them.
std::string with_names_hidden(const NameSet& names, std::string_view lines);

/// Includes the prelude that hipjit itself provides for NVIDIA or the CPU.
std::string platform_prelude(Platform platform, const PreludeChoice& choice);

/// What follows any prelude: the extras, and the removal of hidden macros.
std::string extras_text(const PreludeChoice& choice);

/// Directives for the macros. Each replaces any earlier macro of its name, without a warning.
std::string directives_for(const std::vector<Macro>& macros);

}  // namespace hipjit
