#include "support/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdint>

#include "support/error.hpp"

namespace hipjit {

Descriptor::~Descriptor() {
  const int saved = errno;
  if (m_number >= 0) close(m_number);
  errno = saved;
}

std::string Descriptor::path() const { return text("/proc/self/fd/{}", m_number); }

std::optional<std::string> read_to_end(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) return std::nullopt;
  std::string contents(status.st_size > 0 ? status.st_size + 1 : 4096, '\0');
  for (size_t size = 0;;) {
    if (size == contents.size()) contents.resize(2 * size);
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(descriptor, contents.data() + size, contents.size() - size));
    if (count < 0) return std::nullopt;
    if (count == 0) {
      contents.resize(size);
      return contents;
    }
    size += count;
  }
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> try_read_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  return read_to_end(file.get());
}

std::string read_file(const std::string& path) {
  auto contents = try_read_file(path);
  if (!contents) fail_with_errno("cannot read '{}'", path);
  return std::move(*contents);
}

void write_file_atomically(const std::string& path, std::string_view bytes, unsigned mode) {
  // A device or pipe, such as /dev/null, must be written to rather than replaced.
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    const Descriptor target(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!target || !write_all(target.get(), bytes)) fail_with_errno("cannot write '{}'", path);
    return;
  }
  // Process IDs repeat across the nodes that share a file system.
  std::uint64_t unique = 0;
  if (getrandom(&unique, sizeof unique, 0) < 0) fail_with_errno("cannot write '{}'", path);
  const std::string temporary = text("{}.{:016x}.tmp", path, unique);
  Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file) fail_with_errno("cannot write '{}'", path);
  // NFS reports a full disk only on close.
  if (!write_all(file.get(), bytes) || close(file.release()) != 0 ||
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
    fail_with_errno("cannot create the in-memory file '{}'", label);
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
