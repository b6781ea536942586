#include "runtime/cpu/block_storage.hpp"

#include <elf.h>

#include <algorithm>
#include <span>

#include "runtime/cpu/sanitizer.hpp"
#include "runtime/cpu/thread_pool.hpp"
#include "support/error.hpp"

// The x86-64 ELF ABI's way to a module's thread-local storage; it allocates on first use.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("default")]] void* __tls_get_addr(const std::size_t* id_and_offset);

namespace hipjit::cpu {
namespace {

pthread_key_t buffer_key() {
  static const pthread_key_t key = new_thread_key(nullptr);
  return key;
}

void* library_storage(unsigned id) {
  const std::size_t id_and_offset[] = {id, 0};
  return __tls_get_addr(id_and_offset);
}

std::size_t round_up(std::size_t size, std::size_t step) { return (size + step - 1) / step * step; }

template <class Record>
std::span<Record> records_at(std::string& image, std::size_t offset, std::size_t count) {
  if (offset > image.size() || count > (image.size() - offset) / sizeof(Record)) {
    fail(ErrorKind::invalid_argument, "the shared object is truncated");
  }
  return {reinterpret_cast<Record*>(image.data() + offset), count};
}

}  // namespace

Storage StorageLayout::finder() const {
  if (library_id != 0) return {library_storage, library_id};
  return {pthread_getspecific, buffer_key()};
}

StorageLayout define_dynamic_shared_memory(std::string& image, std::size_t bytes) {
  constexpr std::size_t k_least_alignment = 256;  // That of device allocations.
  const Elf64_Ehdr& header = records_at<Elf64_Ehdr>(image, 0, 1)[0];
  const auto segments = records_at<Elf64_Phdr>(image, header.e_phoff, header.e_phnum);
  const auto storage = std::ranges::find(segments, Elf64_Word{PT_TLS}, &Elf64_Phdr::p_type);
  if (storage == segments.end()) return {};

  StorageLayout layout{.alignment = std::max<std::size_t>(storage->p_align, k_least_alignment)};
  // One byte more leaves a gap after the last variable, for AddressSanitizer.
  const std::size_t offset = round_up(storage->p_memsz + 1, layout.alignment);
  for (const Elf64_Shdr& table : records_at<Elf64_Shdr>(image, header.e_shoff, header.e_shnum)) {
    if (table.sh_type != SHT_DYNSYM) continue;
    for (Elf64_Sym& symbol :
         records_at<Elf64_Sym>(image, table.sh_offset, table.sh_size / sizeof(Elf64_Sym))) {
      if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) != STT_TLS) continue;
      symbol.st_info = ELF64_ST_INFO(STB_LOCAL, STT_TLS);
      symbol.st_shndx = 1;
      symbol.st_value = offset;
      storage->p_memsz = offset + bytes;
      storage->p_align = layout.alignment;
      layout.dynamic_offset = offset;
    }
  }
  layout.size = storage->p_memsz;
  return layout;
}

std::byte* BlockStorage::begin_kernel(const StorageLayout& layout, std::size_t dynamic_bytes) {
  if (layout.library_id != 0) return static_cast<std::byte*>(library_storage(layout.library_id));
  if (m_size < layout.size || m_alignment < layout.alignment) {
    const std::size_t alignment = std::max(m_alignment, layout.alignment);
    const std::size_t size = round_up(std::max(m_size, layout.size), alignment);
    auto* memory = static_cast<std::byte*>(std::aligned_alloc(alignment, size));
    if (memory == nullptr)
      fail(ErrorKind::out_of_memory, "no room for {} bytes of __shared__", size);
    m_memory.reset(memory);
    m_size = size;
    m_alignment = alignment;
    pthread_setspecific(buffer_key(), memory);
  }
  if (!layout.guarded.empty()) {
    poison(m_memory.get(), m_size);
    for (const auto& [offset, size] : layout.guarded) unpoison(m_memory.get() + offset, size);
    if (layout.dynamic_offset) unpoison(m_memory.get() + *layout.dynamic_offset, dynamic_bytes);
  }
  return m_memory.get();
}

void BlockStorage::end_kernel(const StorageLayout& layout) {
  if (!layout.guarded.empty()) unpoison(m_memory.get(), m_size);
}

}  // namespace hipjit::cpu
