#pragma once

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

/// Reads from the descriptor's position to its end.
std::optional<std::string> read_to_end(int descriptor);
bool write_all(int descriptor, std::string_view bytes);

/// The file's contents, or nothing, with errno set.
std::optional<std::string> try_read_file(const std::string& path);
std::string read_file(const std::string& path);

/// Publishes the file by rename, so that readers see all of it or none. Throws on failure.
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
