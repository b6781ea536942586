#include "runtime/nvidia/cuda_driver.hpp"

#include <atomic>

#include "support/error.hpp"
#include "toolchain/gpu_libraries.hpp"

namespace hipjit::nvidia {
namespace {

using gpu::Status;

enum class DeviceAttribute : int {
  max_threads_per_block = 1,
  max_block_x = 2,  // y and z follow.
  max_grid_x = 5,
  static_shared_memory = 8,
  warp_size = 10,
  multiprocessors = 16,
  l2_cache_size = 38,
  max_threads_per_multiprocessor = 39,
  capability_major = 75,
  capability_minor = 76,
  shared_memory_per_multiprocessor = 81,
  shared_memory_per_block = 97,
};

enum class PointerAttribute : int { memory_type = 2, device = 9 };

/// CUlaunchAttribute, saying that the kernel may overlap the one before it in its stream.
struct OverlapAttribute {
  int id = 6;
  alignas(8) std::array<int, 16> value{1};
};

/// CUlaunchConfig.
struct LaunchConfig {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  unsigned shared_bytes;
  NativeStream stream;
  const OverlapAttribute* attributes;
  unsigned attribute_count;
};

constexpr unsigned k_device_memory = 2;  // Managed memory too.
constexpr int k_relaxed_capture_mode = 2;
constexpr unsigned k_portable_and_mapped = 1 | 2;

class CudaDriver final : public gpu::Driver {
 public:
  explicit CudaDriver(const SharedLibrary& library) : Driver(k_portable_and_mapped) {
    library.bind(m_api.allocate, "cuMemAlloc_v2");
    library.bind(m_api.free, "cuMemFree_v2");
    library.bind(m_api.allocate_mapped, "cuMemHostAlloc");
    library.bind(m_api.free_mapped, "cuMemFreeHost");
    library.bind(m_api.allocate_async, "cuMemAllocAsync");
    library.bind(m_api.free_async, "cuMemFreeAsync");
    library.bind(m_api.memset, "cuMemsetD8Async");
    library.bind(m_api.synchronize, "cuCtxSynchronize");
    library.bind(m_api.stream_create, "cuStreamCreate");
    library.bind(m_api.stream_destroy, "cuStreamDestroy_v2");
    library.bind(m_api.stream_synchronize, "cuStreamSynchronize");
    library.bind(m_api.stream_query, "cuStreamQuery");
    library.bind(m_api.stream_wait, "cuStreamWaitEvent");
    library.bind(m_api.stream_is_capturing, "cuStreamIsCapturing");
    library.bind(m_api.event_create, "cuEventCreate");
    library.bind(m_api.event_destroy, "cuEventDestroy_v2");
    library.bind(m_api.event_record, "cuEventRecord");
    library.bind(m_api.event_synchronize, "cuEventSynchronize");
    library.bind(m_api.event_query, "cuEventQuery");
    library.bind(m_api.event_elapsed, "cuEventElapsedTime");
    library.bind(m_api.module_load, "cuModuleLoadData");
    library.bind(m_unload, "cuModuleUnload");
    library.bind(m_api.module_function, "cuModuleGetFunction");
    library.bind(m_api.module_variable, "cuModuleGetGlobal_v2");
    library.bind(m_api.function_attribute, "cuFuncGetAttribute");
    library.bind(m_api.occupancy, "cuOccupancyMaxActiveBlocksPerMultiprocessor");
    library.bind(m_api.launch, "cuLaunchKernel");
    library.bind(m_api.launch_cooperative, "cuLaunchCooperativeKernel");
    library.bind(m_swap_capture_mode, "cuThreadExchangeStreamCaptureMode");
    library.bind(m_launch_with, "cuLaunchKernelEx");
    library.bind(m_init, "cuInit");
    library.bind(m_read_version, "cuDriverGetVersion");
    library.bind(m_error_name, "cuGetErrorName");
    library.bind(m_error_text, "cuGetErrorString");
    library.bind(m_device_count, "cuDeviceGetCount");
    library.bind(m_device_name, "cuDeviceGetName");
    library.bind(m_device_memory, "cuDeviceTotalMem_v2");
    library.bind(m_device_attribute, "cuDeviceGetAttribute");
    library.bind(m_retain_context, "cuDevicePrimaryCtxRetain");
    library.bind(m_current_context, "cuCtxGetCurrent");
    library.bind(m_current_device, "cuCtxGetDevice");
    library.bind(m_push_context, "cuCtxPushCurrent_v2");
    library.bind(m_pop_context, "cuCtxPopCurrent_v2");
    library.bind(m_pointer_attributes, "cuPointerGetAttributes");
    library.bind(m_copy, "cuMemcpyAsync");
    library.bind(m_set_function_attribute, "cuFuncSetAttribute");
    library.bind(m_stream_id, "cuStreamGetId");
  }

  /// False if there is no GPU.
  bool start() {
    const Status status = m_init(0);
    if (status == Status::no_device) return false;
    check(status, "start the CUDA driver");
    int count = 0;
    check(m_device_count(&count), "count the GPUs");
    m_contexts = std::vector<std::atomic<void*>>(count);
    return count > 0;
  }

  std::string explain(Status status) const override {
    const char* name = nullptr;
    const char* description = nullptr;
    m_error_name(status, &name);
    m_error_text(status, &description);
    if (name == nullptr || description == nullptr) return format("CUDA error {}", int(status));
    return format("{} ({})", description, name);
  }

  int device_count() const override { return int(m_contexts.size()); }

  DeviceProperties describe(int device) const override {
    using enum DeviceAttribute;
    constexpr const char* k_action = "read a GPU's properties";
    const auto read = [&](DeviceAttribute attribute, int offset = 0) {
      int value = 0;
      check(m_device_attribute(&value, int(attribute) + offset, device), k_action);
      return unsigned(value);
    };
    std::array<char, 256> name{};
    std::size_t memory = 0;
    check(m_device_name(name.data(), int(name.size()) - 1, device), k_action);
    check(m_device_memory(&memory, device), k_action);
    int version = 0;
    check(m_read_version(&version), k_action);
    return {.kind = DeviceKind::nvidia,
            .id = format("nvidia:{}", device),
            .name = name.data(),
            .target = format("sm_{}{}", read(capability_major), read(capability_minor)),
            .driver = format("CUDA {}.{}", version / 1000, version % 1000 / 10),
            .wave_size = read(warp_size),
            .multiprocessors = read(multiprocessors),
            .max_threads_per_block = read(max_threads_per_block),
            .max_threads_per_multiprocessor = read(max_threads_per_multiprocessor),
            .max_block = {read(max_block_x), read(max_block_x, 1), read(max_block_x, 2)},
            .max_grid = {read(max_grid_x), read(max_grid_x, 1), read(max_grid_x, 2)},
            .static_shared_memory_per_block = read(static_shared_memory),
            .shared_memory_per_block = read(shared_memory_per_block),
            .shared_memory_per_multiprocessor = read(shared_memory_per_multiprocessor),
            .l2_cache_size = read(l2_cache_size),
            .total_memory = memory};
  }

  int current_device() const override {
    int device = 0;
    return m_current_device(&device) == Status::success ? device : 0;
  }

  std::optional<int> owner_of(const void* pointer) const override {
    const std::array attributes{PointerAttribute::memory_type, PointerAttribute::device};
    unsigned type = 0;
    int device = 0;
    const std::array<void*, 2> values{&type, &device};
    const Status status = m_pointer_attributes(2, attributes.data(), values.data(), pointer);
    if (status != Status::success || type != k_device_memory) return std::nullopt;
    return device;
  }

  std::optional<int> enter(int device) override {
    void* wanted = m_contexts[device].load(std::memory_order_acquire);
    if (wanted == nullptr) {
      check(m_retain_context(&wanted, device), "open the GPU");
      m_contexts[device].store(wanted, std::memory_order_release);
    }
    void* current = nullptr;
    m_current_context(&current);
    if (current == wanted) return std::nullopt;
    check(m_push_context(wanted), "select the GPU");
    return device;
  }

  void leave(int) noexcept override {
    void* popped = nullptr;
    m_pop_context(&popped);
  }

  Status copy(void* to, const void* from, std::size_t bytes, NativeStream stream) const override {
    return m_copy(to, from, bytes, stream);
  }

  // The driver waits for the module's kernels by itself. Waiting for the whole device instead would
  // break any capture that is under way, in whichever thread.
  Status unload(void* module) const override {
    int mode = k_relaxed_capture_mode;
    m_swap_capture_mode(&mode);
    const Status status = m_unload(module);
    m_swap_capture_mode(&mode);
    return status;
  }

  Status allow_shared_memory(void* function, int bytes) const override {
    return m_set_function_attribute(function, gpu::FunctionAttribute::max_dynamic_shared_bytes,
                                    bytes);
  }

  bool can_launch_early(int device) const override {
    constexpr int k_first_to_capture_it = 12030;
    int version = 0;
    int major = 0;
    m_read_version(&version);
    m_device_attribute(&major, int(DeviceAttribute::capability_major), device);
    return major >= 9 && version >= k_first_to_capture_it;
  }

  Status launch_early(void* function, const LaunchShape& shape, NativeStream stream,
                      const void* const* arguments) const override {
    static constexpr OverlapAttribute k_overlap;
    const auto& [grid, block, shared_bytes] = shape;
    const LaunchConfig config{{grid.x, grid.y, grid.z},
                              {block.x, block.y, block.z},
                              unsigned(shared_bytes),
                              stream,
                              &k_overlap,
                              1};
    return m_launch_with(&config, function, arguments, nullptr);
  }

  // A destroyed stream's work goes on, and a new stream may get its handle.
  std::uint64_t queue_id(NativeStream stream) const override {
    std::uint64_t id = 0;
    check(m_stream_id(stream, &id), "identify a stream");
    return id + 1;
  }

 private:
  Status (*m_launch_with)(const LaunchConfig*, void* function, const void* const* arguments,
                          void** extra);
  Status (*m_unload)(void* module);
  Status (*m_swap_capture_mode)(int* mode);
  Status (*m_init)(unsigned flags);
  Status (*m_read_version)(int* version);
  Status (*m_error_name)(Status, const char** name);
  Status (*m_error_text)(Status, const char** text);
  Status (*m_device_count)(int* count);
  Status (*m_device_name)(char* name, int size, int device);
  Status (*m_device_memory)(std::size_t* bytes, int device);
  Status (*m_device_attribute)(int* value, int attribute, int device);
  Status (*m_retain_context)(void** context, int device);
  Status (*m_current_context)(void** context);
  Status (*m_current_device)(int* device);
  Status (*m_push_context)(void* context);
  Status (*m_pop_context)(void** context);
  Status (*m_pointer_attributes)(unsigned count, const PointerAttribute*, void* const* values,
                                 const void* pointer);
  Status (*m_copy)(void* to, const void* from, std::size_t bytes, NativeStream);
  Status (*m_set_function_attribute)(void* function, gpu::FunctionAttribute, int value);
  Status (*m_stream_id)(NativeStream, std::uint64_t* id);

  std::vector<std::atomic<void*>> m_contexts;
};

}  // namespace

std::unique_ptr<gpu::Driver> open_driver() {
  auto driver = std::make_unique<CudaDriver>(gpu_library(Vendor::nvidia));
  return driver->start() ? std::move(driver) : nullptr;
}

}  // namespace hipjit::nvidia
