#pragma once

#include <gmock/gmock.h>

#include <hipjit/hipjit.hpp>

#include <functional>

namespace hipjit::test {

/// The one that HIPJIT_DEVICE names; else the default device and the CPU devices.
std::vector<std::string> device_ids();

/// The message of the Error that `action` throws, which must be of that kind.
std::string error_of(ErrorKind kind, const std::function<void()>& action);

/// Why nothing can be compiled for the target; empty if something can.
std::string missing_toolchain(const std::string& target);

#define HIPJIT_SKIP_WITHOUT_TOOLCHAIN(target) \
  if (const std::string why = test::missing_toolchain(target); !why.empty()) GTEST_SKIP() << why

/// Runs its tests on each of device_ids().
class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { HIPJIT_SKIP_WITHOUT_TOOLCHAIN(device().properties().target); }

  static Device device() { return Device(GetParam()); }
  static Module build(std::string_view source, const std::vector<std::string>& names = {}) {
    return compile(source, names, {device()});
  }
};

/// As a test's name.
std::string identifier_for(const testing::TestParamInfo<std::string>& parameter);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HIPJIT_ON_EACH_DEVICE(Suite)          \
  class Suite : public test::OnEachDevice {}; \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::ValuesIn(test::device_ids()), test::identifier_for)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace hipjit::test
