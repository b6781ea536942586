// What a shared library offers the tests.
#pragma once

#include <hipjit/shared.hpp>

#include <vector>

// clang-format off
namespace plugin {
HIPJIT_SHARED(
  /// Both are defined in the library alone.
  __attribute__((visibility("default"))) int secret(int x);
  struct __attribute__((visibility("default"))) Keyed {
    int key;
    int operator()(int x) const;
  };
)
// clang-format on

/// Runs the library's own functor, whose name the tests give to another.
__attribute__((visibility("default"))) std::vector<int> run_local(const std::vector<int>& items);

}  // namespace plugin
