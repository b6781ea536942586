#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "compile/toolchains.hpp"
#include "deploy/default_compiler.hpp"
#include "support/rtc_client.hpp"

namespace hipjit::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Skips its tests where there is no AMD toolchain.
class WithToolchain : public testing::Test {
 protected:
  void SetUp() override;
};

/// Sets or, given nothing, removes a variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  std::string m_name;
  std::optional<std::string> m_before;
};

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return m_path; }
  std::string operator/(const std::string& name) const { return m_path + "/" + name; }

  /// Makes the folders on the way, writes in place, and returns the path.
  std::string write(const std::string& name, std::string_view contents, unsigned mode = 0644) const;

 private:
  std::string m_path;
};

/// A request for gfx90a that no earlier run has cached.
Request new_request(const std::string& source, Strings options = {});

/// A kernel `k` that stores the value of `expression`, after `opening`.
Request storing(const std::string& expression, const std::string& opening = {},
                Strings options = {});

/// A request that keeps a compiler busy for minutes.
Request endless_request();

Artifact compiled(const Request& request);
const RtcClient& drop_in();

/// The message of the Error that `call` throws, or "no error".
std::string error_from(const std::function<void()>& call);

/// Runs `body` in a forked child, whose failures are reported and make its exit status 1.
pid_t start_child(const std::function<void()>& body);
bool child_succeeds(pid_t child);
inline bool succeeds_in_child(const std::function<void()>& body) {
  return child_succeeds(start_child(body));
}

/// The live workers and tools whose environment holds `mark`.
std::vector<pid_t> processes_marked(const std::string& mark);

/// Polls for up to a minute.
bool eventually(const std::function<bool()>& condition);

MATCHER(Compiles, "compiles") {
  *result_listener << "with the log:\n" << arg.log;
  return arg.succeeded && !arg.code.empty();
}

MATCHER_P(FailsWith, words, "fails with a log that holds " + testing::PrintToString(words)) {
  *result_listener << "with the log:\n" << arg.log;
  return !arg.succeeded && arg.code.empty() && contains(arg.log, words);
}

}  // namespace hipjit::test

namespace hipjit {

inline void PrintTo(const Artifact& artifact, std::ostream* stream) {
  *stream << (artifact.succeeded ? "success" : "failure");
}

}  // namespace hipjit
