// The algorithms that `precompile`, `compile` and `bundle` are asked to specialise.
#pragma once

#include <set>

#include "algorithms/recorded/compile_calls.hpp"
#include "deploy/default_compiler.hpp"
#include "workloads.hpp"

namespace hipjit::cli {

/// --algorithm, --type and --op.
void add_algorithm_options(cxxopts::Options& options);
bool asks_for_algorithms(const cxxopts::ParseResult& parsed);

/// Without repeats, and with the default target in place of "native" or of an empty list.
Strings targets_or_default(const Strings& targets);

/// The calls that those options stand for, once for each target.
std::vector<RecordedCall> named_calls(const cxxopts::ParseResult& parsed, const Strings& targets);

/// Compiles their kernels for inputs of every size, and returns the requests. Throws on a failure.
std::vector<Request> compile_all(const std::vector<RecordedCall>& calls, const Compiler& compiler);

/// --cpu-level, and the x86-64 levels that it asks for. Without it, `fallback` unless that is
/// empty.
void add_processor_option(cxxopts::Options& options);
std::vector<int> processor_levels(const cxxopts::ParseResult& parsed, std::set<int> fallback = {});

}  // namespace hipjit::cli
