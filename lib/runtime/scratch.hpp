// Temporary memory for the work of one call.
//
// Allocating from a GPU's driver waits for the device, so blocks are kept. A block is only reused
// on the stream that last had it, whose order then keeps two calls' work apart without any waiting.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace hipjit {

class Backend;

/// A hipStream_t or CUstream; null is the default stream. CPU devices ignore it.
using NativeStream = void*;

enum class Placement : std::uint8_t {
  device,
  mapped,  ///< Pinned host memory, which kernels reach at the same address.
};

enum class ScratchKind : std::uint8_t {
  device,  ///< Uninitialised.
  zeroed,  ///< All zero, and the holder's kernels must leave it so. Saves a memset for counters.
  mapped,  ///< For results that the host reads after it has waited for the stream.
};

struct ScratchBlock {
  void* data = nullptr;
  std::size_t size = 0;
  std::uint64_t queue = 0;
  ScratchKind kind = ScratchKind::device;
};

/// One device's blocks that no call holds. Work on a block's queue may still be using it.
class ScratchPool {
 public:
  std::optional<ScratchBlock> take(std::size_t bytes, std::uint64_t queue, ScratchKind kind);
  void put(const ScratchBlock& block);

  /// Frees what a new block like `wanted` makes useless, and everything if the pool is too large.
  void make_room(Backend& backend, const ScratchBlock& wanted);
  void release(Backend& backend);

 private:
  template <class Predicate>
  void release_if(Backend& backend, Predicate is_unwanted);

  std::vector<ScratchBlock> m_idle;
};

/// Memory, aligned to 256 bytes, for the work that is enqueued on `stream` while this object
/// lives. It may be destroyed before that work has run. Once a stream has had a block this large,
/// the driver allocates nothing. While the stream is capturing, the graph owns the memory.
class Scratch {
 public:
  Scratch() = default;
  Scratch(Backend& backend, NativeStream stream, std::size_t bytes,
          ScratchKind kind = ScratchKind::device);
  Scratch(Scratch&& other) noexcept { swap(other); }
  Scratch& operator=(Scratch&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Scratch();

  /// Null for no bytes.
  std::byte* data() const { return static_cast<std::byte*>(m_block.data); }

 private:
  void swap(Scratch& other) noexcept;

  Backend* m_backend = nullptr;
  NativeStream m_stream = nullptr;
  ScratchBlock m_block;
  bool m_in_graph = false;
  int m_exceptions = 0;
};

}  // namespace hipjit
