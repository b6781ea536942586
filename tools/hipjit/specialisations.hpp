// The algorithms that `precompile`, `compile` and `bundle` are asked to specialise.
#pragma once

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

/// Compiles their kernels for inputs of every size, in parallel. Returns how many there are.
std::size_t compile_all(const std::vector<Specialisation>& tasks);

}  // namespace hipjit::cli
