// The memory of the block that runs on a thread: its `__shared__` variables and its threads' state.
//
// To the compiler these are a module's thread-local variables. The C library would allocate them
// for each module and thread, so the prelude asks hipjit instead, and all modules share one buffer
// for each thread. Its contents last only while one kernel runs.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "platform/cpu/abi.hpp"

namespace hipjit::cpu {

struct StorageLayout {
  struct Range {
    std::size_t offset, size;
  };

  std::size_t size = 0;
  std::size_t alignment = 1;
  std::optional<std::size_t> dynamic_offset;  ///< Of the `extern __shared__` arrays.
  std::optional<std::size_t> paths_offset;    ///< Of each thread's Path.

  /// Under AddressSanitizer, the variables. Every other byte is poisoned while a kernel runs.
  std::vector<Range> guarded;

  /// If not zero, the C library's storage of this number is used, where a debugger will look.
  unsigned library_id = 0;

  /// How the module finds its variables.
  Storage finder() const;
};

/// Each `extern __shared__` array is an undefined thread-local symbol. This defines them all in
/// `image` as the same `bytes`, after the other variables.
StorageLayout define_dynamic_shared_memory(std::string& image, std::size_t bytes);

/// One thread's buffer.
class BlockStorage {
 public:
  /// Gives the variables' address. `dynamic_bytes` is what the launch asked for.
  std::byte* begin_kernel(const StorageLayout& layout, std::size_t dynamic_bytes);
  void end_kernel(const StorageLayout& layout);

 private:
  std::unique_ptr<std::byte, decltype(&std::free)> m_memory{nullptr, &std::free};
  std::size_t m_size = 0;
  std::size_t m_alignment = 4096;
};

}  // namespace hipjit::cpu
