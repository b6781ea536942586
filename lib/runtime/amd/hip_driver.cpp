#include "runtime/amd/hip_driver.hpp"

#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"
#include "toolchain/gpu_libraries.hpp"
#include "toolchain/hip_device.hpp"

namespace hipjit::amd {
namespace {

using gpu::Status;

constexpr Status k_invalid_device{101};
constexpr unsigned k_portable_mapped_and_coherent = 1 | 2 | 0x40000000;
constexpr int k_infer_direction = 4;

struct PointerAttributes {
  int memory_type, device;
  void *device_pointer, *host_pointer;
  int is_managed;
  unsigned flags;
};

class HipDriver final : public gpu::Driver {
 public:
  explicit HipDriver(const SharedLibrary& library) : Driver(k_portable_mapped_and_coherent) {
    library.bind(m_api.allocate, "hipMalloc");
    library.bind(m_api.free, "hipFree");
    library.bind(m_api.allocate_mapped, "hipHostMalloc");
    library.bind(m_api.free_mapped, "hipHostFree");
    library.bind(m_api.allocate_async, "hipMallocAsync");
    library.bind(m_api.free_async, "hipFreeAsync");
    library.bind(m_api.memset, "hipMemsetD8Async");
    library.bind(m_api.synchronize, "hipDeviceSynchronize");
    library.bind(m_api.stream_create, "hipStreamCreateWithFlags");
    library.bind(m_api.stream_destroy, "hipStreamDestroy");
    library.bind(m_api.stream_synchronize, "hipStreamSynchronize");
    library.bind(m_api.stream_query, "hipStreamQuery");
    library.bind(m_api.stream_wait, "hipStreamWaitEvent");
    library.bind(m_api.stream_is_capturing, "hipStreamIsCapturing");
    library.bind(m_api.event_create, "hipEventCreateWithFlags");
    library.bind(m_api.event_destroy, "hipEventDestroy");
    library.bind(m_api.event_record, "hipEventRecord");
    library.bind(m_api.event_synchronize, "hipEventSynchronize");
    library.bind(m_api.event_query, "hipEventQuery");
    library.bind(m_api.event_elapsed, "hipEventElapsedTime");
    library.bind(m_api.module_load, "hipModuleLoadData");
    library.bind(m_unload, "hipModuleUnload");
    library.bind(m_api.module_function, "hipModuleGetFunction");
    library.bind(m_api.module_variable, "hipModuleGetGlobal");
    library.bind(m_api.function_attribute, "hipFuncGetAttribute");
    library.bind(m_api.occupancy, "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor");
    library.bind(m_api.launch, "hipModuleLaunchKernel");
    if (constexpr const char* k_name = "hipModuleLaunchCooperativeKernel"; library.find(k_name))
      library.bind(m_api.launch_cooperative, k_name);
    library.bind(m_read_version, "hipRuntimeGetVersion");
    library.bind(m_error_name, "hipGetErrorName");
    library.bind(m_error_text, "hipGetErrorString");
    library.bind(m_peek_error, "hipPeekAtLastError");
    library.bind(m_take_error, "hipGetLastError");
    library.bind(m_device_count, "hipGetDeviceCount");
    library.bind(m_properties, "hipGetDeviceProperties");
    library.bind(m_get_device, "hipGetDevice");
    library.bind(m_set_device, "hipSetDevice");
    library.bind(m_pointer_attributes, "hipPointerGetAttributes");
    library.bind(m_copy, "hipMemcpyAsync");
  }

  /// False if there is no GPU.
  bool start() {
    const Status status = quietly([&] { return m_device_count(&m_count); });
    if (status == Status::no_device || status == k_invalid_device) return false;
    check(status, "start the HIP runtime");
    check(m_read_version(&m_version), "read the HIP runtime's version");
    constexpr int k_hip_6 = 60'000'000;  // It renumbered the memory types.
    m_device_memory = m_version >= k_hip_6 ? 2 : 1;
    return m_count > 0;
  }

  std::string explain(Status status) const override {
    const std::string name = m_error_name(status);
    const std::string description = m_error_text(status);
    return description == name ? name : format("{} ({})", description, name);
  }

  bool has_last_error() const override { return m_peek_error() != Status::success; }
  void clear_last_error() const override { m_take_error(); }

  Status unload(void* module) const override {
    m_api.synchronize();
    return m_unload(module);
  }

  int device_count() const override { return m_count; }

  DeviceProperties describe(int device) const override {
    HipProperties hip{};
    check(m_properties(&hip, device), "read a GPU's properties");
    return {.kind = DeviceKind::amd,
            .id = format("amd:{}", device),
            .name = hip.name,
            .target = hip.target,
            .driver = format("HIP {}.{}", m_version / 10'000'000, m_version / 100'000 % 100),
            .wave_size = hip.warp_size,
            .multiprocessors = hip.multiprocessors,
            .max_threads_per_block = hip.max_threads_per_block,
            .max_threads_per_multiprocessor = hip.max_threads_per_multiprocessor,
            .max_block = hip.max_block,
            .max_grid = hip.max_grid,
            .static_shared_memory_per_block = hip.shared_memory_per_block,
            .shared_memory_per_block = hip.shared_memory_per_block,
            .shared_memory_per_multiprocessor = hip.shared_memory_per_multiprocessor,
            .l2_cache_size = hip.l2_cache_size,
            .total_memory = hip.total_memory};
  }

  int current_device() const override {
    int device = 0;
    check(m_get_device(&device), "find the current GPU");
    return device;
  }

  std::optional<int> owner_of(const void* pointer) const override {
    PointerAttributes attributes{};
    if (quietly([&] { return m_pointer_attributes(&attributes, pointer); }) != Status::success)
      return std::nullopt;
    if (attributes.memory_type != m_device_memory && attributes.is_managed == 0) return {};
    return std::clamp(attributes.device, 0, m_count - 1);
  }

  std::optional<int> enter(int device) override {
    if (m_count == 1) return std::nullopt;
    const int previous = current_device();
    if (previous == device) return std::nullopt;
    check(m_set_device(device), "select the GPU");
    return previous;
  }

  void leave(int previous) noexcept override { m_set_device(previous); }

  Status copy(void* to, const void* from, std::size_t bytes, NativeStream stream) const override {
    return m_copy(to, from, bytes, k_infer_direction, stream);
  }

 private:
  Status (*m_read_version)(int* version);
  const char* (*m_error_name)(Status);
  const char* (*m_error_text)(Status);
  Status (*m_peek_error)();
  Status (*m_take_error)();
  Status (*m_unload)(void* module);
  Status (*m_device_count)(int* count);
  Status (*m_properties)(HipProperties*, int device);
  Status (*m_get_device)(int* device);
  Status (*m_set_device)(int device);
  Status (*m_pointer_attributes)(PointerAttributes*, const void* pointer);
  Status (*m_copy)(void* to, const void* from, std::size_t bytes, int direction, NativeStream);

  int m_version = 0;
  int m_count = 0;
  int m_device_memory = 0;
};

}  // namespace

std::unique_ptr<gpu::Driver> open_driver() {
  auto driver = std::make_unique<HipDriver>(gpu_library(Vendor::amd));
  if (driver->start()) return driver;
  if (has_hardware(Vendor::amd) && access(k_amd_device_file, R_OK | W_OK) != 0) {
    fail_with_errno("cannot open {}, which members of the group 'render' may use",
                    k_amd_device_file);
  }
  return nullptr;
}

}  // namespace hipjit::amd
