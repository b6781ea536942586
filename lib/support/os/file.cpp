#include "support/os/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>

#include "support/error.hpp"

namespace hipjit {
namespace {

std::uint64_t limit_for(const struct stat& file, std::uint64_t most) {
  return S_ISREG(file.st_mode) ? most : std::min(most, k_longest_stream);
}

// A file that outgrows `ulimit -f` also raises SIGXFSZ, which would end the application.
template <class Grow>
bool without_size_signal(Grow grow) {
  sigset_t signal, before;
  sigemptyset(&signal);
  sigaddset(&signal, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &signal, &before);
  const bool succeeded = grow();
  const int cause = errno;
  if (const timespec at_once{}; !succeeded && cause == EFBIG)
    sigtimedwait(&signal, nullptr, &at_once);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = cause;
  return succeeded;
}

bool write_new_file(const std::string& path, std::string_view bytes, unsigned mode) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  // NFS reports a full disk only on close.
  return file && write_all(file.get(), bytes) && close(file.release()) == 0;
}

}  // namespace

Descriptor::~Descriptor() {
  const int saved = errno;
  if (m_number >= 0) close(m_number);
  errno = saved;
}

std::string Descriptor::path() const { return format("/proc/self/fd/{}", m_number); }

std::optional<std::string> read_to_end(int descriptor, std::uint64_t most) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  most = limit_for(status, most);
  std::string contents;
  // Files in /proc say that they are empty.
  const std::uint64_t expected = status.st_size > 0 ? status.st_size + 1 : 4096;
  for (std::uint64_t size = 0; std::max<std::uint64_t>(size, status.st_size) <= most;) {
    if (size == contents.size())
      contents.resize(size == 0 ? expected : size + std::min(size, most - size + 1));
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(descriptor, contents.data() + size, contents.size() - size));
    if (count < 0) return std::nullopt;
    if (count == 0) {
      contents.resize(size);
      return contents;
    }
    size += count;
  }
  errno = EFBIG;
  return std::nullopt;
}

std::optional<std::string> try_read_file(const std::string& path, std::uint64_t most) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  return read_to_end(file.get(), most);
}

std::string read_whole(int descriptor, const std::string& name, std::uint64_t most) {
  if (auto contents = read_to_end(descriptor, most)) return std::move(*contents);
  if (struct stat status{}; errno == EFBIG && fstat(descriptor, &status) == 0) {
    fail(ErrorKind::invalid_argument, "cannot read '{}': it exceeds the limit of {} MiB", name,
         limit_for(status, most) >> 20);
  }
  fail_with_errno("cannot read '{}'", name);
}

std::string read_file(const std::string& path, std::uint64_t most) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) fail_with_errno("cannot read '{}'", path);
  return read_whole(file.get(), path, most);
}

bool write_all(int descriptor, std::string_view bytes) {
  return without_size_signal([&] {
    while (!bytes.empty()) {
      const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
      if (count < 0) return false;
      bytes.remove_prefix(count);
    }
    return true;
  });
}

bool resize_file(const std::string& path, std::uint64_t size) {
  return without_size_signal([&] { return truncate(path.c_str(), off_t(size)) == 0; });
}

// Process IDs repeat across the nodes that share a file system.
std::string temporary_name_for(const std::string& path) {
  std::uint64_t unique = 0;
  if (getrandom(&unique, sizeof unique, 0) < 0) fail_with_errno("cannot write '{}'", path);
  return format("{}.{:016x}.tmp", path, unique);
}

void write_file_atomically(const std::string& path, std::string_view bytes, unsigned mode) {
  // A device or pipe, such as /dev/null, must be written to rather than replaced.
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    const Descriptor target(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!target || !write_all(target.get(), bytes)) fail_with_errno("cannot write '{}'", path);
    return;
  }
  // A file that has no name until it is whole leaves nothing behind if its writer is killed.
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  const Descriptor nameless(open((folder + ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  const auto link_as = [&](const std::string& name) {
    return nameless && linkat(AT_FDCWD, nameless.path().c_str(), AT_FDCWD, name.c_str(),
                              AT_SYMLINK_FOLLOW) == 0;
  };
  if (nameless && !write_all(nameless.get(), bytes)) fail_with_errno("cannot write '{}'", path);
  if (link_as(path)) return;

  // A link replaces no file, and network file systems have no nameless ones.
  const std::string temporary = temporary_name_for(path);
  if ((!link_as(temporary) && !write_new_file(temporary, bytes, mode)) ||
      rename(temporary.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(temporary.c_str());
    errno = cause;
    fail_with_errno("cannot write '{}'", path);
  }
}

Descriptor memory_file(const char* label, std::string_view contents) {
  Descriptor file(memfd_create(label, MFD_CLOEXEC));
  if (!file || !write_all(file.get(), contents)) {
    fail_with_errno("cannot create the in-memory file '{}'{}", label,
                    errno == EFBIG ? " under this `ulimit -f`" : "");
  }
  return file;
}

std::string take_contents(int descriptor) {
  lseek(descriptor, 0, SEEK_SET);
  auto contents = read_to_end(descriptor);
  if (!contents || ftruncate(descriptor, 0) != 0) fail_with_errno("cannot read a tool's output");
  lseek(descriptor, 0, SEEK_SET);
  return std::move(*contents);
}

Descriptor duplicate_high(int descriptor) {
  constexpr int k_lowest = 5;
  Descriptor copy(fcntl(descriptor, F_DUPFD_CLOEXEC, k_lowest));
  if (!copy) fail_with_errno("cannot duplicate a file descriptor");
  return copy;
}

std::string working_directory() {
  std::array<char, PATH_MAX> path;
  return getcwd(path.data(), path.size()) != nullptr ? path.data() : "/";
}

bool is_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool is_directory(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

}  // namespace hipjit
