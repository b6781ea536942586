// Users spell options as for hipRTC, Clang or NVRTC. Each engine gets them in its own dialect.
#pragma once

#include <optional>

#include "compile/request.hpp"

namespace hipjit {

class Settings;

enum class Dialect : std::uint8_t { clang, nvrtc };

/// A -D or -U.
struct Macro {
  /// The file that diagnostics place it in.
  static constexpr std::string_view k_file_name = "<command line>";

  std::string name;
  std::optional<std::string> definition;  ///< As typed after -D; nothing for -U.

  /// What it expands to; nothing for -U.
  std::string replacement() const;
  std::string as_option() const;
  std::string as_directive() const;
};

/// A folder that an option makes the compiler read from.
struct IncludeFolder {
  std::string flag;  ///< "-I", "-isystem", "-iquote", "-idirafter", or "-include" for a file in it.
  std::string path;
};

struct Options {
  std::vector<Macro> macros;
  std::vector<IncludeFolder> search_path;
  Strings forced_includes;
  Strings flags;  ///< All others, in the dialect asked for.
  bool default_device = false;
  bool builtin_header = true;
  bool forbids_multiply_add = false;  ///< NVRTC's --fmad=false.
  unsigned max_registers = 0;
  std::string warnings;  ///< Log lines about what cannot be honoured.
};

/// Throws if an option lacks its value or has a malformed one.
Options parse_options(const Strings& options, Dialect dialect);

/// Removes the options that name an architecture and returns the distinct targets.
Strings extract_targets(Strings& options);

/// Whether the options ask for relocatable device code.
bool asks_for_bitcode(const Strings& options);

/// Whether the options ask LLVM to print what it does, which hipRTC sends to standard error.
bool asks_backend_to_print(const Strings& options);

/// Whether any option may name a file or folder relative to the working directory.
bool names_relative_path(const Strings& options);

/// Removes the search path from the options, and the folders from absolute forced includes.
std::vector<IncludeFolder> extract_include_folders(Strings& options);

/// Folds in the variables that hipRTC and Clang read, so that they are part of the request.
void add_options_from_environment(Request& request, const Settings& settings);

}  // namespace hipjit
