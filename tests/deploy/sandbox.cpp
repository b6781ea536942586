#include "deploy/sandbox.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "compile/toolchains.hpp"
#include "deploy/redis/redis.hpp"
#include "support/error.hpp"

namespace hipjit::test {

namespace fs = std::filesystem;

Process::Process(const Strings& arguments, const Strings& environment, std::string_view input) {
  const Descriptor in = memory_file("in", input);
  lseek(in.get(), 0, SEEK_SET);
  m_id = spawn({arguments, environment, {{in.get(), 0}, {m_out.get(), 1}, {m_err.get(), 2}}});
}

Process::~Process() {
  if (m_id == 0) return;
  kill(m_id, SIGKILL);
  wait_for(m_id);
}

std::string Process::out_so_far() const { return read_file(m_out.path()); }
std::string Process::err_so_far() const { return read_file(m_err.path()); }

Outcome Process::wait() {
  const int status = wait_for(std::exchange(m_id, 0)).value();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), out_so_far(), err_so_far()};
}

Strings operator+(Strings some, const Strings& more) {
  append(some, more);
  return some;
}

Outcome run(const Strings& arguments, const Strings& environment, std::string_view input) {
  return Process(arguments, environment, input).wait();
}

std::string succeed(const Strings& arguments, const Strings& environment) {
  const Outcome outcome = run(arguments, environment);
  EXPECT_EQ(outcome.status, 0) << join(arguments, " ") << "\n" << outcome.err;
  return outcome.out;
}

std::string refusal(const Strings& arguments, const Strings& environment) {
  const Outcome outcome = run(arguments, environment);
  EXPECT_GT(outcome.status, 0) << join(arguments, " ") << "\n" << outcome.err;
  return outcome.err;
}

void write(const std::string& path, std::string_view contents) {
  fs::create_directories(fs::absolute(path).parent_path());
  write_file_atomically(path, contents);
}

Strings files_in(const std::string& folder) {
  Strings names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

size_t occurrences(std::string_view text, std::string_view part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

bool has_redis() {
  try {
    Redis::require_support();
  } catch (const Error&) {
    return false;
  }
  return find_program("redis-server").has_value();
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

void Sandbox::SetUp() {
  m_folder = fs::temp_directory_path() / "hipjit-test-XXXXXX";
  ASSERT_NE(mkdtemp(m_folder.data()), nullptr);
  fs::current_path(m_folder);
  if (!toolchain_if_any(Platform::amd)) GTEST_SKIP() << "there is no HIP toolchain";
  write("include/value.h", "#define VALUE 3\n");
  write("k.hip",
        "#include <value.h>\n#ifndef INDEX\n#define INDEX 0\n#endif\n"
        "template <class T> __global__ void fill(T* p) { *p = VALUE; }\n"
        "extern \"C\" __global__ void k(int* p) { *p = VALUE + INDEX; }\n");
}

void Sandbox::TearDown() {
  fs::current_path("/");
  fs::remove_all(m_folder);
}

std::string slow_source(int seconds) {
  return format(R"(
constexpr unsigned spin(unsigned x) {{
  for (int i = 0; i < 50000; ++i) x = x * 3 + 1;
  return x;
}}
template <int n> constexpr unsigned spun = spin(spun<n - 1>);
template <> constexpr unsigned spun<0> = 1;
extern "C" __global__ void k(unsigned* p) {{ *p = spun<{}>; }}
)",
                12 * seconds);
}

}  // namespace hipjit::test
