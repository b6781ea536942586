// Runs hipjit and applications as a user would, in a temporary folder.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "support/os/file.hpp"
#include "support/os/process.hpp"

namespace hipjit::test {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

inline const std::string k_hipjit = BUILD_FOLDER "/bin/hipjit";
inline const std::string k_rtc_application = BUILD_FOLDER "/tests/bin/rtc_application";
inline const std::string k_sorting_application = BUILD_FOLDER "/tests/bin/sorting_application";
inline const std::string k_tests_folder = TESTS_FOLDER;
inline const std::string k_gfx90a = "--offload-arch=gfx90a";

/// No compiler, and nowhere to write.
inline const Strings k_bare_machine = {"HIP_PATH=/proc/none", "CUDA_PATH=/proc/none",
                                       "HIPJIT_CACHE_DIR=/proc/none", "TMPDIR=/proc/none"};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Killed on destruction, if it still runs.
class Process {
 public:
  explicit Process(const Strings& arguments, const Strings& environment = {},
                   std::string_view input = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return m_id; }
  std::string out_so_far() const;
  std::string err_so_far() const;
  Outcome wait();

 private:
  Descriptor m_out = memory_file("out");
  Descriptor m_err = memory_file("err");
  pid_t m_id;
};

Strings operator+(Strings some, const Strings& more);
Outcome run(const Strings& arguments, const Strings& environment = {}, std::string_view input = {});

/// Standard output; the test fails unless the command succeeds.
std::string succeed(const Strings& arguments, const Strings& environment = {});

/// Standard error; the test fails if the command succeeds.
std::string refusal(const Strings& arguments, const Strings& environment = {});

/// Creates the file's folder too.
void write(const std::string& path, std::string_view contents);
Strings files_in(const std::string& folder);
size_t occurrences(std::string_view text, std::string_view part);

/// Whether hipjit was built with hiredis, and redis-server is installed.
bool has_redis();

/// False if that takes more than a minute.
bool eventually(const std::function<bool()>& condition);

/// The working directory is a new folder. It holds k.hip, which includes include/value.h.
class Sandbox : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  std::string m_folder;
};

/// Takes Clang about this many seconds, or a few times that.
std::string slow_source(int seconds);

}  // namespace hipjit::test
