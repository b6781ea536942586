// The text files that `hipjit compile` writes.
#pragma once

#include "support/text.hpp"

namespace hipjit::cli {

/// `text` with all that cannot be in a C identifier replaced.
std::string as_identifier(std::string_view text);

/// C or C++ that defines `symbol`, `symbol`_size and `symbol`_lowered_names, and includes nothing
/// of ours.
std::string source_with_kernels(const std::string& symbol, std::string_view image,
                                const Strings& lowered_names);

/// C++ that embeds a bundle.
std::string source_with_bundle(std::string_view bundle);

/// A rule as Make and Ninja read it.
std::string depfile_rule(const std::string& output, const Strings& inputs);

}  // namespace hipjit::cli
