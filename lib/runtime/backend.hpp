// What every kind of device provides, beneath the public classes and the algorithms.
//
// Nothing here checks its arguments: the public classes do. Every call is safe from any thread, and
// leaves that thread's current GPU as it was.
#pragma once

#include <hipjit/device.hpp>
#include <hipjit/launch_shape.hpp>

#include <memory>
#include <span>
#include <string>

#include "compile/request.hpp"
#include "runtime/scratch.hpp"

namespace hipjit {

using NativeEvent = void*;

/// A kernel that is loaded on a device. It lives as long as its LoadedModule.
class Function {
 public:
  virtual ~Function() = default;

  /// `arguments` points at each parameter's value. Takes no lock and allocates nothing. Dynamic
  /// shared memory may go up to the device's limit. A CPU device runs the kernel before it returns,
  /// and runs a grid of one block on the calling thread alone.
  virtual void launch(const LaunchShape& shape, NativeStream stream,
                      const void* const* arguments) const = 0;

  /// The same, but a device that can lets it begin before the stream's previous kernel has ended.
  virtual void launch_early(const LaunchShape& shape, NativeStream stream,
                            const void* const* arguments) const {
    launch(shape, stream, arguments);
  }

  /// The same, with all blocks running at once, so that they may wait for each other. The grid must
  /// not exceed the occupancy of all multiprocessors.
  virtual void launch_cooperative(const LaunchShape& shape, NativeStream stream,
                                  const void* const* arguments) const = 0;

  /// How many such blocks one multiprocessor holds at once; 0 if the kernel cannot have them.
  virtual unsigned occupancy(unsigned threads, std::size_t shared_bytes) const = 0;
  virtual KernelResources resources() const = 0;
};

/// A code object on a device, with its own set of global variables.
///
/// It may be destroyed once its launches have been enqueued: kernels in flight finish. If one of
/// them went into a graph, which may be replayed at any time, the code stays loaded for good.
class LoadedModule {
 public:
  virtual ~LoadedModule() = default;

  /// Both take a lowered name, and throw if there is no such symbol.
  virtual std::unique_ptr<Function> function(const std::string& symbol) const = 0;
  virtual std::span<std::byte> variable(const std::string& symbol) const = 0;
};

/// One device. It is never destroyed, so it can be used from static destructors.
class Backend {
 public:
  explicit Backend(DeviceProperties properties) : m_properties(std::move(properties)) {}
  virtual ~Backend() = default;

  const DeviceProperties& properties() const { return m_properties; }
  bool is_gpu() const { return m_properties.kind != DeviceKind::cpu; }
  ScratchPool& scratch_pool() { return m_scratch_pool; }

  /// The artifact's request must have been through with_entry_points().
  virtual std::unique_ptr<LoadedModule> load(const Artifact& artifact) = 0;

  /// Aligned to 256 bytes. Gives idle scratch memory back before it throws out_of_memory.
  void* allocate(std::size_t bytes, Placement placement = Placement::device);
  virtual void free(void* pointer, Placement placement) noexcept = 0;

  /// Both only enqueue. A copy may go in any direction.
  virtual void copy(void* to, const void* from, std::size_t bytes, NativeStream stream) = 0;
  virtual void memset(void* to, unsigned char value, std::size_t bytes, NativeStream stream) = 0;

  virtual void synchronize_device() = 0;

  virtual NativeStream create_stream() = 0;
  virtual void destroy_stream(NativeStream stream) noexcept = 0;
  virtual void synchronize(NativeStream stream) = 0;
  virtual bool is_idle(NativeStream stream) = 0;
  virtual void wait(NativeStream stream, NativeEvent event) = 0;

  /// Whether the stream's work is going into a graph, so that it cannot be waited for.
  virtual bool is_capturing(NativeStream stream) = 0;

  virtual NativeEvent create_event() = 0;
  virtual void destroy_event(NativeEvent event) noexcept = 0;
  virtual void record(NativeEvent event, NativeStream stream) = 0;
  virtual void synchronize_event(NativeEvent event) = 0;
  virtual bool is_complete(NativeEvent event) = 0;
  virtual double milliseconds_between(NativeEvent start, NativeEvent end) = 0;

 protected:
  friend class Scratch;

  /// Null if memory has run out.
  virtual void* try_allocate(std::size_t bytes, Placement placement) = 0;

  /// Equal only for streams whose work runs in the order it was enqueued.
  virtual std::uint64_t queue_id(NativeStream stream) = 0;

  /// Memory that belongs to the graph that `stream` is capturing, on devices that have graphs.
  virtual void* allocate_in_graph(std::size_t /*bytes*/, NativeStream) { return nullptr; }
  virtual void free_in_graph(void* /*pointer*/, NativeStream) noexcept {}

 private:
  DeviceProperties m_properties;
  ScratchPool m_scratch_pool;
};

}  // namespace hipjit
