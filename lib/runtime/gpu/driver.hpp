// HIP's module interface mirrors CUDA's driver interface, so one back end serves both. This is what
// it needs of a vendor. The types are spelled out, so that building needs neither's headers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/backend.hpp"

namespace hipjit::gpu {

/// The values that both vendors share.
enum class Status : int {
  success = 0,
  out_of_memory = 2,
  no_device = 100,
  not_found = 500,
  not_ready = 600,
};

enum class FunctionAttribute : int {
  max_threads = 0,
  shared_bytes = 1,
  local_bytes = 3,
  registers = 4,
  max_dynamic_shared_bytes = 8,
};

struct Api {
  Status (*allocate)(void** pointer, std::size_t bytes);
  Status (*free)(void* pointer);
  Status (*allocate_mapped)(void** pointer, std::size_t bytes, unsigned flags);
  Status (*free_mapped)(void* pointer);
  Status (*allocate_async)(void** pointer, std::size_t bytes, NativeStream);
  Status (*free_async)(void* pointer, NativeStream);
  Status (*memset)(void* to, unsigned char value, std::size_t bytes, NativeStream);
  Status (*synchronize)();

  Status (*stream_create)(NativeStream*, unsigned flags);
  Status (*stream_destroy)(NativeStream);
  Status (*stream_synchronize)(NativeStream);
  Status (*stream_query)(NativeStream);
  Status (*stream_wait)(NativeStream, NativeEvent, unsigned flags);
  Status (*stream_is_capturing)(NativeStream, int* capturing);

  Status (*event_create)(NativeEvent*, unsigned flags);
  Status (*event_destroy)(NativeEvent);
  Status (*event_record)(NativeEvent, NativeStream);
  Status (*event_synchronize)(NativeEvent);
  Status (*event_query)(NativeEvent);
  Status (*event_elapsed)(float* milliseconds, NativeEvent start, NativeEvent end);

  Status (*module_load)(void** module, const void* image);
  Status (*module_function)(void** function, void* module, const char* symbol);
  Status (*module_variable)(void** address, std::size_t* bytes, void* module, const char* symbol);
  Status (*function_attribute)(int* value, FunctionAttribute, void* function);
  Status (*occupancy)(int* blocks, void* function, int threads, std::size_t shared_bytes);
  /// Null in a HIP that lacks it, such as 5.2.
  Status (*launch_cooperative)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                               unsigned block_x, unsigned block_y, unsigned block_z,
                               unsigned shared_bytes, NativeStream, const void* const* arguments);
  Status (*launch)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   NativeStream, const void* const* arguments, void** extra);
};

/// One vendor's driver, initialised. Devices are named by their ordinals.
class Driver {
 public:
  virtual ~Driver() = default;

  const Api& api() const { return m_api; }
  unsigned mapped_flags() const { return m_mapped_flags; }

  /// Throws unless `status` is success. `action` completes "cannot ...".
  void check(Status status, const char* action) const {
    if (status != Status::success) [[unlikely]] {
      fail_with(status, action);
    }
  }
  [[noreturn]] void fail_with(Status status, const char* action) const;

  virtual std::string explain(Status status) const = 0;

  /// Gives what `call` returns. HIP also keeps a thread's last failure, for the application's own
  /// checks. They must not find one of hipjit's there, and must still find one of their own.
  template <class Call>
  Status quietly(Call call) const {
    const bool had_error = has_last_error();
    const Status status = call();
    if (status != Status::success && !had_error) clear_last_error();
    return status;
  }
  virtual bool has_last_error() const { return false; }
  virtual void clear_last_error() const {}

  /// Lets the module's kernels that are in flight finish.
  virtual Status unload(void* module) const = 0;

  virtual int device_count() const = 0;
  virtual DeviceProperties describe(int device) const = 0;
  virtual int current_device() const = 0;
  virtual std::optional<int> owner_of(const void* pointer) const = 0;

  /// Makes `device` current. Unless that changes nothing, gives what to pass to leave().
  virtual std::optional<int> enter(int device) = 0;
  virtual void leave(int previous) noexcept = 0;

  virtual Status copy(void* to, const void* from, std::size_t bytes, NativeStream) const = 0;
  virtual Status allow_shared_memory(void* /*function*/, int /*bytes*/) const { return {}; }

  /// Whether the device has launch_early(), which is Function::launch_early().
  virtual bool can_launch_early(int /*device*/) const { return false; }
  virtual Status launch_early(void* /*function*/, const LaunchShape&, NativeStream,
                              const void* const* /*arguments*/) const {
    return {};
  }

  /// See Backend::queue_id. This version suits a driver that drains a stream as it destroys it.
  virtual std::uint64_t queue_id(NativeStream stream) const;

 protected:
  explicit Driver(unsigned mapped_flags) : m_mapped_flags(mapped_flags) {}

  Api m_api{};

 private:
  unsigned m_mapped_flags;
};

/// Makes a device current for as long as it lives.
class DeviceScope {
 public:
  DeviceScope(Driver& driver, int device) : m_driver(driver), m_previous(driver.enter(device)) {}
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (m_previous) m_driver.leave(*m_previous);
  }

 private:
  Driver& m_driver;
  std::optional<int> m_previous;
};

}  // namespace hipjit::gpu
