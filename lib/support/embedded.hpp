// Files built into the library by hipjit_embed().
#pragma once

#include <span>
#include <string_view>

namespace hipjit {

struct EmbeddedFile {
  std::string_view name;
  std::string_view contents;  ///< Followed by a zero byte.
};

struct EmbeddedFiles {
  std::span<const EmbeddedFile> files;
  std::string_view digest;  ///< Of all names and contents.
};

}  // namespace hipjit
