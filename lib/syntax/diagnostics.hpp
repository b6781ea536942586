// Compilers report only in text. These parsers are the one place that knows how each lays out its
// log; other code asks the Diagnostics, which view the log and must not outlive it.
//
// Clang, its driver and LLD:                  NVRTC and ptxas:
//   In file included from FILE:LINE:            FILE(LINE): error #20-D: MESSAGE
//   FILE:LINE:COLUMN: error: MESSAGE                      further detail
//      12 | source                                source
//         |   ^                                     ^
//   FILE:LINE:COLUMN: note: MESSAGE                       detected during ... at line LINE of FILE
//   ld.lld: error: MESSAGE                      ptxas fatal   : MESSAGE
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hipjit {

enum class Severity : std::uint8_t { note, remark, warning, error, fatal };

struct Diagnostic {
  Severity severity = Severity::note;
  std::string_view file;  ///< Or the tool that spoke, such as "ld.lld", or nothing.
  std::size_t line = 0;   ///< From 1, as is the column. 0 where the log gives none.
  std::size_t column = 0;
  std::string_view message;   ///< One line, without the severity.
  std::string_view heading;   ///< The whole line of the log that holds the message.
  std::string_view at_caret;  ///< The quoted source line, from where the caret points.
  std::vector<Diagnostic> notes;

  bool is_error() const { return severity >= Severity::error; }

  /// The first text between quotes in the message: usually the name that it is about.
  std::string_view first_quoted() const;
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostics parse_clang_log(std::string_view log);

/// Places may also be FILE:LINE, as in an Artifact's log. Each line of detail becomes a note, and
/// so does a place that the message itself names.
Diagnostics parse_nvrtc_log(std::string_view log);

/// Null if there is none.
const Diagnostic* first_error(const Diagnostics& diagnostics);

}  // namespace hipjit
