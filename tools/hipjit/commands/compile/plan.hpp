// From the words of `hipjit compile` to the requests to make and the files to write.
#pragma once

#include "command.hpp"
#include "compile/request.hpp"

namespace hipjit::cli {

enum class Emit : std::uint8_t { code, bitcode, assembly, offload_bundle, cpp, bundle };

struct Unit {
  Request request;
  std::string file;  ///< The source's absolute path; empty if it has none.
  std::string stem;
  int processor_level = 0;
};

struct PlannedOutput {
  std::string path;
  std::vector<Unit> units;
};

struct CompilePlan {
  Emit emit = Emit::code;
  std::string folder;  ///< To be created for the outputs, unless empty.
  std::vector<PlannedOutput> outputs;
};

/// --emit, or else what the output's extension suggests, or else `fallback`.
Emit chosen_emit(const cxxopts::ParseResult& parsed, Emit fallback);

/// One for each source and target. `options` are the compiler's.
std::vector<Unit> source_units(const cxxopts::ParseResult& parsed, Strings options);

/// Throws if the outputs cannot be named, or would overwrite a source.
CompilePlan plan_outputs(const cxxopts::ParseResult& parsed, Emit emit, std::vector<Unit> units);

}  // namespace hipjit::cli
