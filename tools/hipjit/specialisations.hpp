// The algorithms that `precompile`, `compile` and `bundle` are asked to specialise.
#pragma once

#include <set>

#include "deploy/default_compiler.hpp"
#include "workloads.hpp"

namespace hipjit::cli {

struct Specialisation {
  std::string target;
  const Workload* workload;
  const Type* type;
  Operand op;
};

/// --algorithm, --type and --op.
void add_algorithm_options(cxxopts::Options& options);
bool asks_for_algorithms(const cxxopts::ParseResult& parsed);

/// Without repeats, and with the default target in place of "native" or of an empty list.
Strings targets_or_default(const Strings& targets);

std::vector<Specialisation> specialisations(const cxxopts::ParseResult& parsed,
                                            const Strings& targets);

/// Compiles their kernels for inputs of every size, in parallel. Returns their requests.
std::vector<Request> compile_all(const std::vector<Specialisation>& tasks,
                                 const Compiler& compiler);

/// --cpu-level, and the x86-64 levels that it asks for. Without it, `fallback` unless that is
/// empty.
void add_processor_option(cxxopts::Options& options);
std::vector<int> processor_levels(const cxxopts::ParseResult& parsed, std::set<int> fallback = {});

}  // namespace hipjit::cli
