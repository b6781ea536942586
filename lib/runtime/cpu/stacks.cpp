#include "runtime/cpu/stacks.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "runtime/cpu/sanitizer.hpp"
#include "support/error.hpp"

namespace hipjit::cpu {
namespace {

// A guard page costs two of the 65530 mappings that Linux allows a process, so they are rationed.
constexpr unsigned k_max_guarded_stacks = 8192;
std::atomic<unsigned> guarded_stacks;

}  // namespace

Stacks::Stacks(unsigned count, std::size_t size) : m_count(count), m_size(size + k_stagger_range) {
  void* memory = mmap(nullptr, count * m_size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) {
    fail(ErrorKind::out_of_memory, "no memory for the stacks of a block of {} threads", count);
  }
  m_memory = static_cast<std::byte*>(memory);
  madvise(memory, count * m_size, MADV_NOHUGEPAGE);
  m_is_guarded = guarded_stacks.fetch_add(count) < k_max_guarded_stacks;
  if (!m_is_guarded) guarded_stacks -= count;
  for (unsigned index = 0; index < (m_is_guarded ? count : 1); ++index) {
    mprotect(m_memory + index * m_size, getpagesize(), PROT_NONE);
  }
}

void Stacks::reserve(std::unique_ptr<Stacks>& stacks, unsigned count, std::size_t size) {
  if (stacks) {
    const std::size_t old_size = stacks->m_size - k_stagger_range;
    if (stacks->m_count >= count && old_size >= size) return;
    count = std::max(count, stacks->m_count);
    size = std::max(size, old_size);
  }
  stacks.reset();
  stacks = std::make_unique<Stacks>(std::bit_ceil(count), std::bit_ceil(size));
}

void Stacks::forget_frames() const { unpoison(m_memory, m_count * m_size); }

Stacks::~Stacks() {
  munmap(m_memory, m_count * m_size);
  if (m_is_guarded) guarded_stacks -= m_count;
}

}  // namespace hipjit::cpu
