#include "plugin.hpp"

#include <hipjit/hipjit.hpp>

// clang-format off
namespace {
HIPJIT_SHARED(
  int helper(int x) { return x + 1000; }
  struct Local {
    int operator()(int x) const { return helper(x); }
  };
)
}  // namespace

namespace plugin {
HIPJIT_SHARED(
  int secret(int x) { return 7 * x; }
  int Keyed::operator()(int x) const { return key + secret(x); }
)
// clang-format on

std::vector<int> run_local(const std::vector<int>& items) {
  hipjit::device_vector<int> all = items;
  hipjit::transform(all.begin(), all.end(), all.begin(), Local());
  return all.to_host();
}

}  // namespace plugin
