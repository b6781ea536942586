#include "runtime/cpu/cpu_backend.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <map>

#include "runtime/cpu/cpu_module.hpp"
#include "runtime/cpu/scheduler.hpp"
#include "runtime/cpu/thread_pool.hpp"
#include "support/bookkeeping.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"
#include "support/text.hpp"

namespace hipjit::cpu {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t k_huge_page = 2 << 20;

/// What the cpu:wave* devices have allocated, so that a raw pointer leads back to its device.
class Allocations {
 public:
  void add(const void* start, std::size_t size, Backend* owner) {
    const std::lock_guard lock(bookkeeping_mutex());
    m_ranges[address(start)] = {address(start) + size, owner};
    m_is_used = true;
  }
  void remove(const void* start) {
    const std::lock_guard lock(bookkeeping_mutex());
    m_ranges.erase(address(start));
  }
  Backend* owner_of(const void* pointer) {
    if (!m_is_used) return nullptr;
    const std::lock_guard lock(bookkeeping_mutex());
    auto range = m_ranges.upper_bound(address(pointer));
    if (range == m_ranges.begin()) return nullptr;
    const auto [end, owner] = (--range)->second;
    return address(pointer) < end ? owner : nullptr;
  }

 private:
  static std::uintptr_t address(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  }

  std::atomic<bool> m_is_used = false;
  std::map<std::uintptr_t, std::pair<std::uintptr_t, Backend*>> m_ranges;
};

Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

/// Calls `run(offset, size)` on pieces of `bytes`, in parallel if there are enough.
template <class Function>
void in_pieces(std::size_t bytes, Function run) {
  constexpr std::size_t k_piece = 256 << 10;
  if (bytes == 0) return;
  parallel_ranges((bytes + k_piece - 1) / k_piece, [&](std::uint64_t first, std::uint64_t count) {
    run(first * k_piece, std::min(count * k_piece, bytes - first * k_piece));
  });
}

std::string processor_name() {
  const Descriptor file(open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC));
  std::string start(1024, '\0');  // The rest is slow to produce on a large machine.
  start.resize(std::max<ssize_t>(0, read(file.get(), start.data(), start.size())));
  for (const std::string& line : split(start, "\n")) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "CPU";
}

// The limits are those of the GPUs that each width stands in for: sm_90 and gfx90a.
DeviceProperties describe(const char* id, const std::string& name, unsigned wave_size) {
  constexpr std::size_t k_cuda_static_limit = 48 << 10;
  const std::size_t shared_memory = Target(id).architecture().shared_memory_per_block;
  return {.kind = DeviceKind::cpu,
          .id = id,
          .name = name,
          .target = id,
          .driver = "built in",
          .wave_size = wave_size,
          .multiprocessors = pool_size(),
          .max_threads_per_block = k_max_block_threads,
          .max_threads_per_multiprocessor = k_max_block_threads,
          .max_block = {k_max_block_threads, k_max_block_threads, k_max_block_threads},
          .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
          .static_shared_memory_per_block = wave_size == 64 ? shared_memory : k_cuda_static_limit,
          .shared_memory_per_block = shared_memory,
          .shared_memory_per_multiprocessor = shared_memory,
          .l2_cache_size = std::size_t(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 256L << 10)),
          .total_memory = std::size_t(sysconf(_SC_PHYS_PAGES)) * getpagesize()};
}

/// Work runs as it is enqueued, so streams need no state and events only hold a time.
class CpuBackend final : public Backend {
 public:
  using Backend::Backend;

  std::unique_ptr<LoadedModule> load(const Artifact& artifact) override {
    return load_module(artifact.code, properties());
  }

  void free(void* pointer, Placement) noexcept override {
    if (models_gpu(properties())) allocations().remove(pointer);
    std::free(pointer);
  }

  void copy(void* to, const void* from, std::size_t bytes, NativeStream) override {
    in_pieces(bytes, [&](std::size_t offset, std::size_t size) {
      std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, size);
    });
  }
  void memset(void* to, unsigned char value, std::size_t bytes, NativeStream) override {
    in_pieces(bytes, [&](std::size_t offset, std::size_t size) {
      std::memset(static_cast<char*>(to) + offset, value, size);
    });
  }

  void synchronize_device() override {}
  NativeStream create_stream() override { return nullptr; }
  void destroy_stream(NativeStream) noexcept override {}
  void synchronize(NativeStream) override {}
  bool is_idle(NativeStream) override { return true; }
  void wait(NativeStream, NativeEvent) override {}
  bool is_capturing(NativeStream) override { return false; }

  NativeEvent create_event() override { return new Time(Clock::time_point()); }
  void destroy_event(NativeEvent event) noexcept override { delete &time_of(event); }
  void record(NativeEvent event, NativeStream) override { time_of(event) = Clock::now(); }
  void synchronize_event(NativeEvent) override {}
  bool is_complete(NativeEvent) override { return true; }
  double milliseconds_between(NativeEvent start, NativeEvent end) override {
    const Clock::time_point from = time_of(start), to = time_of(end);
    if (std::min(from, to) == Clock::time_point()) {
      fail(ErrorKind::invalid_argument, "an event must be recorded before it is timed");
    }
    return std::chrono::duration<double, std::milli>(to - from).count();
  }

 private:
  using Time = std::atomic<Clock::time_point>;

  static Time& time_of(NativeEvent event) { return *static_cast<Time*>(event); }

  void* try_allocate(std::size_t bytes, Placement) override {
    // Linux would promise more than there is, and kill the process when it is touched.
    if (bytes > properties().total_memory) return nullptr;
    const bool is_large = bytes >= 2 * k_huge_page;
    void* memory = nullptr;
    if (posix_memalign(&memory, is_large ? k_huge_page : 256, bytes) != 0) return nullptr;
    if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);
    if (models_gpu(properties())) allocations().add(memory, bytes, this);
    return memory;
  }

  std::uint64_t queue_id(NativeStream) override { return 0; }
};

}  // namespace

std::span<Backend* const> backends() {
  static const std::array<Backend*, 3> all = [] {
    const std::string name = processor_name();
    return std::array<Backend*, 3>{new CpuBackend(describe("cpu", name, 32)),
                                   new CpuBackend(describe("cpu:wave32", name, 32)),
                                   new CpuBackend(describe("cpu:wave64", name, 64))};
  }();
  return all;
}

Backend* owner_of(const void* pointer) { return allocations().owner_of(pointer); }

}  // namespace hipjit::cpu
