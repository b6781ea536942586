#include "outputs.hpp"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <random>
#include <set>

#include "command.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit::cli {
namespace {

namespace fs = std::filesystem;

/// Through symbolic links, which must not be replaced.
std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : real.string();
}

bool is_stream(const std::string& path) {
  std::error_code error;
  return is_standard_output(path) || fs::is_other(path, error);
}

/// Temporary files, which neither a failure nor an interrupt leaves behind.
class Staging {
 public:
  Staging() {
    sigset_t interrupts;
    sigemptyset(&interrupts);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&interrupts, signal);
    pthread_sigmask(SIG_BLOCK, &interrupts, &m_signals);
  }
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  ~Staging() {
    for (const auto& [temporary, path] : m_moves) unlink(temporary.c_str());
    pthread_sigmask(SIG_SETMASK, &m_signals, nullptr);
  }

  void add(const OutputFile& file) {
    if (is_directory(file.path))
      fail(ErrorKind::invalid_argument, "cannot write '{}', which is a folder", file.path);
    const fs::path path = real_path(file.path);
    const std::string temporary =
        path.parent_path() / format(".hipjit-{:08x}", std::random_device()());
    try {
      write_file_atomically(temporary, file.bytes);
    } catch (const Error& error) {
      throw Error(error.kind(), replace_all(error.what(), temporary, file.path));
    }
    m_moves.emplace_back(temporary, path);
  }

  void commit() const {
    for (const auto& [temporary, path] : m_moves) {
      if (rename(temporary.c_str(), path.c_str()) != 0) fail_with_errno("cannot write '{}'", path);
    }
  }

 private:
  sigset_t m_signals;
  std::vector<std::pair<std::string, std::string>> m_moves;
};

}  // namespace

bool is_standard_output(const std::string& path) {
  return has({"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}, path);
}

void require_distinct(const Strings& inputs, const Strings& outputs) {
  std::set<std::string> read;
  std::set<std::string> written;
  for (const std::string& input : inputs) read.insert(real_path(input));
  for (const std::string& output : outputs) {
    if (is_stream(output)) continue;
    if (read.contains(real_path(output)))
      fail(ErrorKind::invalid_argument, "the output '{}' would overwrite an input", output);
    if (!written.insert(real_path(output)).second)
      fail(ErrorKind::invalid_argument, "two outputs would both be '{}'", output);
  }
}

void write_outputs(const std::vector<OutputFile>& files) {
  for (const auto& [path, bytes] : files) {
    if (is_stream(path))
      is_standard_output(path) ? print(bytes) : write_file_atomically(path, bytes);
  }
  Staging staging;
  for (const OutputFile& file : files) {
    if (!is_stream(file.path)) staging.add(file);
  }
  staging.commit();
}

}  // namespace hipjit::cli
