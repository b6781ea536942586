// One call of each algorithm, in the interface of hipjit 0.1.1. The samples version-*-calls*.hjr
// are recordings of these very calls, so add new ones to another function.
#pragma once

#include <hipjit/hipjit.hpp>

namespace hipjit::test {

struct Sizes {
  std::int64_t rows = 1;
  std::int64_t row_length = 1000;
  std::int64_t other = 10;   ///< The bins, the k of top-k, or the length of a second range.
  std::int64_t skipped = 0;  ///< Items before the first of each range.
};

/// The pointers lead nowhere, so the policy must not run anything.
void make_calls(const Policy& policy, const Sizes& sizes);

}  // namespace hipjit::test
