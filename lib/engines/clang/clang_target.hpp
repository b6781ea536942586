// What differs between compiling with Clang for an AMD GPU and for the host.
#pragma once

#include <set>

#include "compile/options.hpp"
#include "engines/clang/clang_tools.hpp"
#include "worker/protocol.hpp"

namespace hipjit {

/// The prelude of one attempt. The default is the toolchain's own; only diagnostics change it.
struct PreludeChoice {
  bool builtin_header = true;
  bool standard_library = false;
  bool installed_headers = false;  ///< HIP's own headers, as under hipcc, in place of hipRTC's.
  bool default_device = false;     ///< Unannotated functions are device functions.
  bool macros_first = false;       ///< The user's macros apply inside the prelude, as under hipRTC.
  std::set<std::string> hidden_types;      ///< Names that the source defines itself.
  std::set<std::string> hidden_functions;  ///< Likewise; their other overloads stay reachable.
  std::set<std::string> extras;            ///< Small headers for what hipcc or NVRTC predefine.

  bool operator==(const PreludeChoice&) const = default;
};

class ClangTarget {
 public:
  virtual ~ClangTarget() = default;

  /// For `clang -###`. The user's flags follow, and win.
  virtual Strings driver_arguments(const Request& request) const = 0;

  /// Searched after the supplied headers and before the user's folders.
  virtual Strings search_path() const = 0;

  virtual void add_permanent_files(VirtualFiles& /*files*/) const {}

  /// The text to precompile.
  virtual std::string prelude(const PreludeChoice& choice) const = 0;

  /// Whether the prelude's meaning depends on this macro, which must then be defined before it.
  virtual bool tests_macro(const std::string& name, const PreludeChoice& choice) const = 0;

  /// A choice that would avoid the errors in `log`; the same one if they are ordinary.
  virtual PreludeChoice mend(const PreludeChoice& choice, const std::string& /*log*/,
                             const Options& /*options*/) const {
    return choice;
  }

  virtual ToolResult link(ClangTools& tools, const Strings& objects) const = 0;
};

std::unique_ptr<ClangTarget> make_amd_target(const Toolchain& toolchain,
                                             const Handshake& handshake);
std::unique_ptr<ClangTarget> make_cpu_target(const Toolchain& toolchain,
                                             const Handshake& handshake);

}  // namespace hipjit
