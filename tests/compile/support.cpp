#include "compile/support.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "support/os/environment.hpp"
#include "support/os/process.hpp"

namespace hipjit::test {

namespace fs = std::filesystem;

void WithToolchain::SetUp() {
  if (!environment("HIP_PATH")) GTEST_SKIP() << "no HIP toolchain is installed";
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : m_name(std::move(name)), m_before(environment(m_name.c_str())) {
  value ? setenv(m_name.c_str(), value->c_str(), 1) : unsetenv(m_name.c_str());
}

ScopedVariable::~ScopedVariable() {
  m_before ? setenv(m_name.c_str(), m_before->c_str(), 1) : unsetenv(m_name.c_str());
}

ScratchFolder::ScratchFolder() : m_path(fs::temp_directory_path() / "hipjit test é-XXXXXX") {
  if (mkdtemp(m_path.data()) == nullptr) fail_with_errno("cannot create '{}'", m_path);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(m_path, ignored);
}

std::string ScratchFolder::write(const std::string& name, std::string_view contents,
                                 unsigned mode) const {
  std::string path = *this / name;
  fs::create_directories(fs::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  chmod(path.c_str(), mode);
  return path;
}

Request new_request(const std::string& source, Strings options) {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return {.source = format("{}\n// {} {}\n", source, getpid(), now),
          .name = "test.hip",
          .options = std::move(options),
          .target = "gfx90a"};
}

Request storing(const std::string& expression, const std::string& opening, Strings options) {
  return new_request(
      format("{}\nextern \"C\" __global__ void k(int* p) {{ *p = {}; }}", opening, expression),
      std::move(options));
}

Request endless_request() {
  return storing("sizeof(char[spin()])", R"(constexpr int spin() {
    int x = 0;
    for (int i = 0; i < 30000; ++i) for (int j = 0; j < 30000; ++j) x ^= j;
    return 1;
  })",
                 {"-fconstexpr-steps=2147483647"});
}

Artifact compiled(const Request& request) { return *compile_request(request).artifact; }

const RtcClient& drop_in() {
  static const RtcClient client(HIPJIT_DROP_IN);
  return client;
}

std::string error_from(const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

pid_t start_child(const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that fails early must not leave it running.
  EXPECT_NO_THROW(body());
  std::fflush(nullptr);
  _exit(testing::Test::HasFailure() ? 1 : 0);
}

bool child_succeeds(pid_t child) { return wait_for(child) == 0; }

std::vector<pid_t> processes_marked(const std::string& mark) {
  std::vector<pid_t> found;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/proc", ignored)) {
    // A variable set after exec shows only in the processes started since.
    if (contains(try_read_file(entry.path() / "environ").value_or(""), mark))
      found.push_back(std::stoi(entry.path().filename()));
  }
  return found;
}

bool eventually(const std::function<bool()>& condition) {
  for (int i = 0; i < 6000; ++i) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace hipjit::test
