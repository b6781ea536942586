#include "runtime/support.hpp"

#include "compile/toolchains.hpp"
#include "support/os/environment.hpp"

namespace hipjit::test {

std::vector<std::string> device_ids() {
  if (const auto chosen = environment("HIPJIT_DEVICE")) return {*chosen};
  Strings ids{"cpu", "cpu:wave32", "cpu:wave64"};
  if (const Device first = Device::all().front(); first.is_gpu()) ids.push_back(first.id());
  return ids;
}

std::string error_of(ErrorKind kind, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), kind) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

std::string missing_toolchain(const std::string& target) {
  try {
    toolchain_for(Target(target).platform());
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::string identifier_for(const testing::TestParamInfo<std::string>& parameter) {
  return replace_all(parameter.param, ":", "_");
}

}  // namespace hipjit::test
