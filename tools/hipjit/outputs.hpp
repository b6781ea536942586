// Writing a command's files: all of them, or none.
#pragma once

#include "support/text.hpp"

namespace hipjit::cli {

struct OutputFile {
  std::string path;
  std::string bytes;
};

bool is_standard_output(const std::string& path);

/// Throws if an output would overwrite an input or another output.
void require_distinct(const Strings& inputs, const Strings& outputs);

/// No file is replaced until each has been written in full beside its place.
void write_outputs(const std::vector<OutputFile>& files);

}  // namespace hipjit::cli
