#include "runtime/cpu/cpu_module.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>

#include <atomic>
#include <cstring>

#include "code_object/elf.hpp"
#include "runtime/cpu/scheduler.hpp"
#include "runtime/cpu/thread_pool.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit::cpu {
namespace {

class CpuFunction final : public Function {
 public:
  explicit CpuFunction(Runnable kernel) : m_kernel(kernel) {}

  void launch(const LaunchShape& shape, NativeStream, const void* const* arguments) const override {
    // Other threads read these, so they share no cache line with the caller's own variables.
    struct alignas(64) {
      std::atomic<bool> failed = false;
      std::exception_ptr first_error;
    } outcome;
    parallel_ranges(
        shape.grid.count(), [&outcome, this, arguments, grid = shape.grid, size = shape.block](
                                std::uint64_t first, std::uint64_t count) {
          if (outcome.failed.load(std::memory_order_relaxed)) return;
          const std::uint64_t row = first / grid.x;
          const Work work{
              .arguments = arguments,
              .grid_size = {grid.x, grid.y, grid.z},
              .block_size = {size.x, size.y, size.z},
              .block = {unsigned(first % grid.x), unsigned(row % grid.y), unsigned(row / grid.y)},
              .block_count = count};
          try {
            Scheduler::current().run(m_kernel, work, outcome.failed);
          } catch (...) {
            if (!outcome.failed.exchange(true)) outcome.first_error = std::current_exception();
          }
        });
    if (outcome.first_error) std::rethrow_exception(outcome.first_error);
  }

  unsigned occupancy(unsigned, std::size_t) const override { return 1; }
  KernelResources resources() const override { return {k_max_block_threads}; }

 private:
  Runnable m_kernel;
};

template <class Record>
std::span<Record> records_at(std::string& image, std::size_t offset, std::size_t count) {
  if (offset > image.size() || count > (image.size() - offset) / sizeof(Record)) {
    fail(ErrorKind::invalid_argument, "the shared object is truncated");
  }
  return {reinterpret_cast<Record*>(image.data() + offset), count};
}

// Each `extern __shared__` array is an undefined thread-local symbol. This defines them all as the
// same bytes, added to the end of the module's thread-local storage, whose size it returns.
std::size_t define_dynamic_shared_memory(std::string& image, std::size_t bytes) {
  constexpr std::size_t k_alignment = 256;
  const Elf64_Ehdr& header = records_at<Elf64_Ehdr>(image, 0, 1)[0];
  const auto segments = records_at<Elf64_Phdr>(image, header.e_phoff, header.e_phnum);
  const auto storage = std::ranges::find(segments, Elf64_Word{PT_TLS}, &Elf64_Phdr::p_type);
  if (storage == segments.end()) return 0;

  const std::size_t offset = (storage->p_memsz + k_alignment - 1) / k_alignment * k_alignment;
  for (const Elf64_Shdr& table : records_at<Elf64_Shdr>(image, header.e_shoff, header.e_shnum)) {
    if (table.sh_type != SHT_DYNSYM) continue;
    for (Elf64_Sym& symbol :
         records_at<Elf64_Sym>(image, table.sh_offset, table.sh_size / sizeof(Elf64_Sym))) {
      if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) != STT_TLS) continue;
      symbol.st_info = ELF64_ST_INFO(STB_LOCAL, STT_TLS);
      symbol.st_shndx = 1;
      symbol.st_value = offset;
      storage->p_memsz = offset + bytes;
      storage->p_align = std::max<Elf64_Xword>(storage->p_align, k_alignment);
    }
  }
  return storage->p_memsz;
}

// The loader takes a path that it has seen for the same library, and descriptors' numbers recur.
// So each load spells its path differently, with its serial number in "/" and "/.".
std::string unique_path(const Descriptor& file) {
  static std::atomic<std::uint64_t> loads;
  std::string path = "/";
  for (std::uint64_t bits = ++loads; bits != 0; bits /= 2) path += bits % 2 == 0 ? "/" : "./";
  return path + file.path();
}

class CpuModule final : public LoadedModule {
 public:
  CpuModule(std::string code, const DeviceProperties& device)
      : m_image(std::move(code)), m_elf(m_image), m_wave_size(device.wave_size) {
    m_storage_bytes = define_dynamic_shared_memory(m_image, device.shared_memory_per_block);
    const Descriptor file = memory_file("hipjit-kernels", m_image);
    m_handle = dlopen(unique_path(file).c_str(), RTLD_NOW | RTLD_LOCAL);
    if (m_handle == nullptr) fail(ErrorKind::device, "cannot load the kernels: {}", dlerror());
    dlinfo(m_handle, RTLD_DI_LINKMAP, static_cast<void*>(&m_mapping));
    if (const ElfFile::Symbol* storage = m_elf.find_symbol("hipjit_storage")) {
      *reinterpret_cast<Storage*>(m_mapping->l_addr + storage->value) = Scheduler::storage();
    }
  }
  ~CpuModule() override { dlclose(m_handle); }

  std::unique_ptr<Function> function(const std::string& symbol) const override {
    const auto entry = reinterpret_cast<EntryPoint>(variable(symbol).data());
    return std::make_unique<CpuFunction>(Runnable{entry, m_wave_size, m_storage_bytes});
  }

  // Not dlsym, which sees neither hidden nor static symbols.
  std::span<std::byte> variable(const std::string& name) const override {
    const ElfFile::Symbol* symbol = m_elf.find_symbol(name);
    if (symbol == nullptr || symbol->section == SHN_UNDEF || symbol->type == STT_TLS) {
      fail(ErrorKind::invalid_argument, "the module has no symbol {}", name);
    }
    return {reinterpret_cast<std::byte*>(m_mapping->l_addr + symbol->value), symbol->size};
  }

 private:
  std::string m_image;
  ElfFile m_elf;
  unsigned m_wave_size;
  std::size_t m_storage_bytes;
  void* m_handle;
  link_map* m_mapping = nullptr;
};

}  // namespace

std::unique_ptr<LoadedModule> load_module(const std::string& code, const DeviceProperties& device) {
  return std::make_unique<CpuModule>(code, device);
}

}  // namespace hipjit::cpu
