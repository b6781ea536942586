#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hipjit {

/// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : m_number(number) {}
  Descriptor(Descriptor&& other) noexcept : m_number(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
  }
  ~Descriptor();

  int get() const { return m_number; }
  int release() { return std::exchange(m_number, -1); }
  explicit operator bool() const { return m_number >= 0; }

  /// A path that opens the same file, in this process.
  std::string path() const;

 private:
  int m_number = -1;
};

/// The most that is read from a pipe or a device, which may never end.
constexpr std::uint64_t k_longest_stream = std::uint64_t{256} << 20;

/// Reads from the descriptor's position to its end. Nothing, with errno set, on failure; that is
/// EFBIG for a file of more than `most` bytes.
std::optional<std::string> read_to_end(int descriptor, std::uint64_t most = UINT64_MAX);
std::optional<std::string> try_read_file(const std::string& path, std::uint64_t most = UINT64_MAX);

/// The same, but they throw. `name` is for the message.
std::string read_whole(int descriptor, const std::string& name, std::uint64_t most = UINT64_MAX);
std::string read_file(const std::string& path, std::uint64_t most = UINT64_MAX);

/// False, with errno set, on failure. Past `ulimit -f` these raise no signal.
bool write_all(int descriptor, std::string_view bytes);
bool resize_file(const std::string& path, std::uint64_t size);

/// `path` with an ending that no other process will choose.
std::string temporary_name_for(const std::string& path);

/// Readers see all of the file or none of it. Throws on failure.
void write_file_atomically(const std::string& path, std::string_view bytes, unsigned mode = 0666);

/// An anonymous file in memory, closed on exec. It needs no writable or executable folder.
Descriptor memory_file(const char* label, std::string_view contents = {});

/// Returns all of an in-memory file and empties it.
std::string take_contents(int descriptor);

/// A copy whose number is clear of the low ones that child processes are given.
Descriptor duplicate_high(int descriptor);

/// The working directory, or "/" if it has been deleted.
std::string working_directory();

bool is_file(const std::string& path);
bool is_directory(const std::string& path);

}  // namespace hipjit
