// The algorithms as `precompile` and `tune` run them, on types known only at run time.
#pragma once

#include <hipjit/detail/ranges.hpp>

#include "algorithms/codegen/operands.hpp"
#include "command.hpp"

namespace hipjit::cli {

/// A workload's arrays, each of `count` items of `type`. For `precompile` they are null.
struct Work {
  const Type& type;
  std::int64_t count;
  Operand input;
  Operand output;
  Operand op;       ///< The user's operator or comparator; empty for the built-in one.
  Operand offsets;  ///< int32, of `segments` uneven segments.
  std::int64_t segments;
};

struct Workload {
  std::string_view name;
  std::string_view family;  ///< Whose tunings it depends on.
  bool is_common;           ///< Whether `precompile` takes it by default.
  bool is_tuned;            ///< Whether `tune` judges the family's candidates by it.
  bool (*accepts)(const Type&);
  /// An operator's text that makes an input item of 64 random bits, `a`. Every right result must
  /// be the same bits, whatever the order of operations.
  const char* input;
  /// Leaves the input as it is.
  void (*run)(const Policy&, const Work&);
};

/// Those named, or if there are no names those that have `is_default` set.
std::vector<const Workload*> choose_workloads(const Strings& names, bool Workload::* is_default);
std::string workload_names();

/// The values of an option that may be repeated or hold a list with commas.
Strings listed(const cxxopts::ParseResult& parsed, const std::string& option);

}  // namespace hipjit::cli
