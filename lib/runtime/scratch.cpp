#include "runtime/scratch.hpp"

#include <algorithm>
#include <bit>
#include <exception>
#include <utility>

#include "runtime/backend.hpp"
#include "support/bookkeeping.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr std::size_t k_small_block = 64 << 10;
constexpr std::size_t k_max_idle_blocks = 128;

/// A block serves requests down to this fraction of its size.
constexpr std::size_t k_max_waste = 8;

/// Sizes that creep upwards would otherwise each allocate anew.
std::size_t rounded(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX) return bytes;
  const std::size_t step = std::max(k_small_block, std::bit_floor(bytes) / 64);
  return (bytes + step - 1) / step * step;
}

Placement placement_of(ScratchKind kind) {
  return kind == ScratchKind::mapped ? Placement::mapped : Placement::device;
}

}  // namespace

void* Backend::allocate(std::size_t bytes, Placement placement) {
  if (bytes == 0) return nullptr;
  if (void* memory = try_allocate(bytes, placement)) return memory;
  m_scratch_pool.release(*this);
  if (void* memory = try_allocate(bytes, placement)) return memory;
  fail(ErrorKind::out_of_memory, "{} is out of memory: cannot allocate {} bytes of its {}",
       m_properties.id, bytes, m_properties.total_memory);
}

std::optional<ScratchBlock> ScratchPool::take(std::size_t bytes, std::uint64_t queue,
                                              ScratchKind kind) {
  const std::lock_guard lock(bookkeeping_mutex());
  ScratchBlock* best = nullptr;
  for (ScratchBlock& block : m_idle) {
    const bool fits = block.queue == queue && block.kind == kind && block.size >= bytes &&
                      block.size / k_max_waste <= std::max(bytes, k_small_block);
    if (fits && (best == nullptr || block.size < best->size)) best = &block;
  }
  if (best == nullptr) return std::nullopt;
  const ScratchBlock taken = std::exchange(*best, m_idle.back());
  m_idle.pop_back();
  return taken;
}

void ScratchPool::put(const ScratchBlock& block) {
  const std::lock_guard lock(bookkeeping_mutex());
  m_idle.push_back(block);
}

template <class Predicate>
void ScratchPool::release_if(Backend& backend, Predicate is_unwanted) {
  std::vector<ScratchBlock> unwanted;
  {
    const std::lock_guard lock(bookkeeping_mutex());
    std::size_t idle_bytes = 0;
    for (const ScratchBlock& block : m_idle) idle_bytes += block.size;
    const bool is_too_large =
        m_idle.size() > k_max_idle_blocks || idle_bytes > backend.properties().total_memory / 4;
    std::erase_if(m_idle, [&](const ScratchBlock& block) {
      if (!is_too_large && !is_unwanted(block)) return false;
      unwanted.push_back(block);
      return true;
    });
  }
  // Freeing waits for the work that may still be using a block.
  for (const ScratchBlock& block : unwanted) backend.free(block.data, placement_of(block.kind));
}

void ScratchPool::make_room(Backend& backend, const ScratchBlock& wanted) {
  release_if(backend, [&](const ScratchBlock& block) {
    return block.queue == wanted.queue && block.kind == wanted.kind && block.size < wanted.size &&
           block.size >= wanted.size / k_max_waste;
  });
}

void ScratchPool::release(Backend& backend) {
  release_if(backend, [](const ScratchBlock&) { return true; });
}

// It delegates so that the destructor runs if zeroing throws.
Scratch::Scratch(Backend& backend, NativeStream stream, std::size_t bytes, ScratchKind kind)
    : Scratch() {
  if (bytes == 0) return;
  m_backend = &backend;
  m_stream = stream;
  m_exceptions = std::uncaught_exceptions();
  m_in_graph = kind != ScratchKind::mapped && backend.is_capturing(stream);
  if (m_in_graph) {
    m_block = {backend.allocate_in_graph(bytes, stream), bytes};
  } else {
    const std::uint64_t queue = backend.queue_id(stream);
    if (const auto reused = backend.scratch_pool().take(bytes, queue, kind)) {
      m_block = *reused;
      return;
    }
    m_block = {nullptr, rounded(bytes), queue, kind};
    backend.scratch_pool().make_room(backend, m_block);
    m_block.data = backend.allocate(m_block.size, placement_of(kind));
  }
  if (kind == ScratchKind::zeroed) backend.memset(m_block.data, 0, m_block.size, stream);
}

Scratch::~Scratch() {
  if (m_block.data == nullptr) return;
  if (m_in_graph) {
    m_backend->free_in_graph(m_block.data, m_stream);
    return;
  }
  // A call that failed half way may not have left its counters at zero.
  if (m_block.kind == ScratchKind::zeroed && std::uncaught_exceptions() > m_exceptions) {
    m_block.kind = ScratchKind::device;
  }
  m_backend->scratch_pool().put(m_block);
}

void Scratch::swap(Scratch& other) noexcept {
  std::swap(m_backend, other.m_backend);
  std::swap(m_stream, other.m_stream);
  std::swap(m_block, other.m_block);
  std::swap(m_in_graph, other.m_in_graph);
  std::swap(m_exceptions, other.m_exceptions);
}

}  // namespace hipjit
