#include "runtime/cpu/cpu_module.hpp"

#include <elf.h>

#include <atomic>

#include "code_object/kernel_symbols.hpp"
#include "runtime/cpu/kernel_needs.hpp"
#include "runtime/cpu/sanitizer.hpp"
#include "runtime/cpu/scheduler.hpp"
#include "runtime/cpu/shared_object.hpp"
#include "runtime/cpu/thread_pool.hpp"
#include "support/error.hpp"

namespace hipjit::cpu {
namespace {

/// One launch, whose blocks several threads run. It shares no cache line with the caller's own
/// variables.
class alignas(64) Launch {
 public:
  Launch(const Runnable& kernel, const LaunchShape& shape, const void* const* arguments,
         unsigned* grid_barrier = nullptr)
      : m_kernel(kernel), m_shape(shape), m_arguments(arguments), m_grid_barrier(grid_barrier) {}

  void run_on_pool() {
    parallel_ranges(m_shape.grid.count(),
                    [this](std::uint64_t first, std::uint64_t count) { run(first, count); });
    if (m_first_error) std::rethrow_exception(m_first_error);
  }

  void run_all_at_once() {
    // A pool thread takes a second block only once its first has ended.
    if (m_shape.grid.count() <= pool_size()) return run_on_pool();
    on_own_threads(m_shape.grid.count(), [this](std::uint64_t block) { run(block, 1); });
    if (m_first_error) std::rethrow_exception(m_first_error);
  }

 private:
  void run(std::uint64_t first, std::uint64_t count) noexcept {
    if (m_failed.load(std::memory_order_relaxed)) return;
    const auto& [grid, size, shared_bytes] = m_shape;
    const std::uint64_t row = first / grid.x;
    const Work work{
        .arguments = m_arguments,
        .grid_size = {grid.x, grid.y, grid.z},
        .block_size = {size.x, size.y, size.z},
        .block = {unsigned(first % grid.x), unsigned(row % grid.y), unsigned(row / grid.y)},
        .block_count = count,
        .grid_barrier = m_grid_barrier};
    try {
      Scheduler::current().run(m_kernel, work, shared_bytes, m_failed);
    } catch (...) {
      if (!m_failed.exchange(true)) m_first_error = std::current_exception();
    }
  }

  const Runnable& m_kernel;
  LaunchShape m_shape;
  const void* const* m_arguments;
  unsigned* m_grid_barrier;
  std::atomic<bool> m_failed = false;
  std::exception_ptr m_first_error;
};

class CpuFunction final : public Function {
 public:
  CpuFunction(Runnable kernel, KernelResources resources, const DeviceProperties& device)
      : m_kernel(kernel), m_resources(resources), m_device(device) {}

  void launch(const LaunchShape& shape, NativeStream, const void* const* arguments) const override {
    Launch launch(m_kernel, shape, arguments);
    // A caller who has asked for the occupancy may count on so many blocks running at once.
    const bool must_be_resident =
        m_was_asked_occupancy.load(std::memory_order_relaxed) &&
        shape.grid.count() <=
            std::uint64_t{occupancy(shape.block.count(), shape.shared_bytes)} * pool_size();
    must_be_resident ? launch.run_all_at_once() : launch.run_on_pool();
  }

  void launch_cooperative(const LaunchShape& shape, NativeStream,
                          const void* const* arguments) const override {
    alignas(64) unsigned grid_barrier = 0;
    Launch(m_kernel, shape, arguments, &grid_barrier).run_all_at_once();
  }

  unsigned occupancy(unsigned threads, std::size_t shared_bytes) const override {
    m_was_asked_occupancy.store(true, std::memory_order_relaxed);
    const std::size_t shared = m_resources.static_shared_bytes + shared_bytes;
    if (threads == 0 || threads > m_resources.max_threads_per_block ||
        std::max(shared, shared_bytes) > m_device.shared_memory_per_block)
      return 0;
    if (!models_gpu(m_device)) return 1;
    const unsigned waves = (threads + m_device.wave_size - 1) / m_device.wave_size;
    return std::min<std::size_t>(
        m_device.max_threads_per_multiprocessor / m_device.wave_size / waves,
        m_device.shared_memory_per_multiprocessor / std::max<std::size_t>(shared, 1));
  }

  KernelResources resources() const override { return m_resources; }

 private:
  Runnable m_kernel;
  KernelResources m_resources;
  const DeviceProperties& m_device;
  mutable std::atomic<bool> m_was_asked_occupancy = false;
};

bool has_debug_information(const ElfFile& code) {
  return std::ranges::count(code.sections(), ".debug_line", &ElfFile::Section::name) != 0;
}

StorageLayout lay_out_storage(std::string& image, const ElfFile& code, std::size_t dynamic_bytes) {
  StorageLayout layout = define_dynamic_shared_memory(image, dynamic_bytes);
  if (const ElfFile::Symbol* paths = code.find_symbol(k_cpu_paths_symbol))
    layout.paths_offset = paths->value;
  if (code.find_symbol("__asan_init") == nullptr) return layout;
  if (!has_address_sanitizer()) {
    fail(ErrorKind::invalid_argument,
         "the kernels were compiled with -fsanitize=address, which needs that option for linking "
         "the program too, or LD_PRELOAD=$(cc -print-file-name=libasan.so)");
  }
  for (const ElfFile::Symbol& symbol : code.symbols()) {
    if (symbol.type == STT_TLS) layout.guarded.push_back({symbol.value, symbol.size});
  }
  return layout;
}

class CpuModule final : public LoadedModule {
 public:
  CpuModule(std::string code, const DeviceProperties& device)
      : m_device(device),
        m_image(std::move(code)),
        m_elf(m_image),
        m_storage(lay_out_storage(m_image, m_elf, device.shared_memory_per_block)),
        m_object(m_image, has_debug_information(m_elf)) {
    if (has_debug_information(m_elf) && m_storage.guarded.empty())
      m_storage.library_id = m_object.storage_id();
    if (const ElfFile::Symbol* finder = m_elf.find_symbol("hipjit_storage"))
      *reinterpret_cast<Storage*>(m_object.address_of(finder->value)) = m_storage.finder();
  }

  std::unique_ptr<Function> function(const std::string& name) const override {
    const ElfFile::Symbol& entry = symbol(name);
    // No chain of calls needs more than all frames together, unless it recurses.
    const Runnable kernel{reinterpret_cast<EntryPoint>(m_object.address_of(entry.value)),
                          m_device.wave_size, frame_bytes(m_elf, nullptr), m_storage};
    KernelResources resources{
        .max_threads_per_block =
            std::min(launch_bound(m_elf, entry).value_or(k_max_block_threads), k_max_block_threads),
        .local_bytes = frame_bytes(m_elf, &entry)};
    if (models_gpu(m_device)) resources.static_shared_bytes = static_shared_bytes(m_elf, entry);
    return std::make_unique<CpuFunction>(kernel, resources, m_device);
  }

  std::span<std::byte> variable(const std::string& name) const override {
    const ElfFile::Symbol& found = symbol(name);
    std::byte* const start = m_object.address_of(found.value);
    return {start, has_address_sanitizer() ? unpadded_size(start, found.size) : found.size};
  }

 private:
  // Not dlsym, which sees neither hidden nor static symbols.
  const ElfFile::Symbol& symbol(const std::string& name) const {
    const ElfFile::Symbol* found = m_elf.find_symbol(name);
    if (found == nullptr || found->section == SHN_UNDEF || found->type == STT_TLS) {
      fail(ErrorKind::invalid_argument, "the module has no symbol {}", name);
    }
    return *found;
  }

  const DeviceProperties& m_device;
  std::string m_image;
  ElfFile m_elf;
  StorageLayout m_storage;
  SharedObject m_object;
};

}  // namespace

std::unique_ptr<LoadedModule> load_module(const std::string& code, const DeviceProperties& device) {
  return std::make_unique<CpuModule>(code, device);
}

}  // namespace hipjit::cpu
