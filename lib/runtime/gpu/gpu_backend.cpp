#include "runtime/gpu/gpu_backend.hpp"

#include <atomic>
#include <future>

#include "support/bookkeeping.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace hipjit::gpu {
namespace {

/// Calls the driver with one device current.
class Gpu {
 public:
  Gpu(Driver& driver, int device) : m_driver(driver), m_device(device) {}

  Driver& driver() const { return m_driver; }
  bool can_launch_early() const { return m_driver.can_launch_early(m_device); }
  DeviceScope scope() const { return {m_driver, m_device}; }

  /// `function` is a member of Api, or one of the driver itself.
  template <class Member, class Owner, class... Arguments>
  Status try_call(Member Owner::* function, const Arguments&... arguments) const {
    const DeviceScope current(m_driver, m_device);
    return m_driver.quietly([&] {
      if constexpr (std::is_same_v<Owner, Api>) {
        return (m_driver.api().*function)(arguments...);
      } else {
        return (m_driver.*function)(arguments...);
      }
    });
  }

  template <class... Call>
  void call(const char* action, const Call&... call) const {
    m_driver.check(try_call(call...), action);
  }

  /// False if the call gives `expected`, which is then no error.
  template <class... Call>
  bool call_unless(Status expected, const char* action, const Call&... call) const {
    const Status status = try_call(call...);
    if (status != expected) m_driver.check(status, action);
    return status != expected;
  }

  /// For clean-up, which fails after a fault and during exit with nothing left to be done.
  template <class... Call>
  void clean_up(const Call&... function_and_arguments) const noexcept {
    try {
      call("clean up", function_and_arguments...);
    } catch (const Error& error) {
      log::debug("{}", error.what());
    }
  }

  /// Whether the stream's work is going into a graph.
  bool is_capturing(NativeStream stream) const {
    int capturing = 0;
    if (stream != nullptr) call("query a stream", &Api::stream_is_capturing, stream, &capturing);
    return capturing != 0;
  }

 private:
  Driver& m_driver;
  int m_device;
};

class GpuFunction final : public Function {
 public:
  GpuFunction(Gpu gpu, void* handle, std::size_t shared_limit, std::atomic<bool>& is_in_graph)
      : m_gpu(gpu), m_handle(handle), m_shared_limit(shared_limit), m_is_in_graph(is_in_graph) {
    m_resources = {
        attribute(FunctionAttribute::max_threads), attribute(FunctionAttribute::registers),
        attribute(FunctionAttribute::shared_bytes), attribute(FunctionAttribute::local_bytes)};
    m_shared_limit -= m_resources.static_shared_bytes;
    gpu.call("allow a kernel its shared memory", &Driver::allow_shared_memory, handle,
             int(m_shared_limit));
  }

  void launch(const LaunchShape& shape, NativeStream stream,
              const void* const* arguments) const override {
    note_capture(stream);
    const auto& [grid, block, shared_bytes] = shape;
    m_gpu.call("launch a kernel", &Api::launch, m_handle, grid.x, grid.y, grid.z, block.x, block.y,
               block.z, unsigned(shared_bytes), stream, arguments, nullptr);
  }

  void launch_early(const LaunchShape& shape, NativeStream stream,
                    const void* const* arguments) const override {
    if (!m_can_launch_early) return launch(shape, stream, arguments);
    note_capture(stream);
    m_gpu.call("launch a kernel", &Driver::launch_early, m_handle, shape, stream, arguments);
  }

  void launch_cooperative(const LaunchShape& shape, NativeStream stream,
                          const void* const* arguments) const override {
    if (m_gpu.driver().api().launch_cooperative == nullptr)
      fail(ErrorKind::device, "this HIP runtime is too old for a cooperative launch");
    note_capture(stream);
    const auto& [grid, block, shared_bytes] = shape;
    m_gpu.call("launch a kernel", &Api::launch_cooperative, m_handle, grid.x, grid.y, grid.z,
               block.x, block.y, block.z, unsigned(shared_bytes), stream, arguments);
  }

  unsigned occupancy(unsigned threads, std::size_t shared_bytes) const override {
    if (threads == 0 || threads > m_resources.max_threads_per_block ||
        shared_bytes > m_shared_limit)
      return 0;
    int blocks = 0;
    m_gpu.call("find a kernel's occupancy", &Api::occupancy, &blocks, m_handle, int(threads),
               shared_bytes);
    return blocks;
  }

  KernelResources resources() const override { return m_resources; }

 private:
  void note_capture(NativeStream stream) const {
    if (!m_is_in_graph && m_gpu.is_capturing(stream)) m_is_in_graph = true;
  }

  unsigned attribute(FunctionAttribute which) const {
    int value = 0;
    m_gpu.call("read a kernel's attributes", &Api::function_attribute, &value, which, m_handle);
    return value;
  }

  Gpu m_gpu;
  void* m_handle;
  std::size_t m_shared_limit;  ///< Of the dynamic kind.
  std::atomic<bool>& m_is_in_graph;
  bool m_can_launch_early = m_gpu.can_launch_early();
  KernelResources m_resources;
};

class GpuModule final : public LoadedModule {
 public:
  GpuModule(Gpu gpu, std::string code, std::size_t shared_limit)
      : m_gpu(gpu), m_code(std::move(code)), m_shared_limit(shared_limit) {
    gpu.call("load a module", &Api::module_load, &m_handle, m_code.data());
  }
  ~GpuModule() override {
    if (!m_is_in_graph) {
      m_gpu.clean_up(&Driver::unload, m_handle);
      return;
    }
    const std::lock_guard lock(bookkeeping_mutex());
    // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): a destructor has nobody to tell.
    static auto& code_of_graphs = *new std::vector<std::string>;
    code_of_graphs.push_back(std::move(m_code));
  }

  std::unique_ptr<Function> function(const std::string& symbol) const override {
    void* handle = nullptr;
    if (!m_gpu.call_unless(Status::not_found, "load a kernel", &Api::module_function, &handle,
                           m_handle, symbol.c_str())) {
      fail(ErrorKind::invalid_argument, "the module has no kernel {}", symbol);
    }
    return std::make_unique<GpuFunction>(m_gpu, handle, m_shared_limit, m_is_in_graph);
  }

  std::span<std::byte> variable(const std::string& symbol) const override {
    void* address = nullptr;
    std::size_t bytes = 0;
    if (!m_gpu.call_unless(Status::not_found, "find a variable", &Api::module_variable, &address,
                           &bytes, m_handle, symbol.c_str())) {
      fail(ErrorKind::invalid_argument, "the module has no variable {}", symbol);
    }
    return {static_cast<std::byte*>(address), bytes};
  }

 private:
  Gpu m_gpu;
  std::string m_code;  ///< HIP goes on reading it.
  std::size_t m_shared_limit;
  void* m_handle = nullptr;
  mutable std::atomic<bool> m_is_in_graph = false;
};

class GpuBackend final : public Backend {
 public:
  GpuBackend(Driver& driver, int device)
      : Backend(driver.describe(device)), m_gpu(driver, device) {}

  std::unique_ptr<LoadedModule> load(const Artifact& artifact) override {
    return std::make_unique<GpuModule>(m_gpu, artifact.code, properties().shared_memory_per_block);
  }

  void free(void* pointer, Placement placement) noexcept override {
    // Neither vendor promises that freeing waits for the work that uses the memory.
    m_gpu.clean_up(&Api::synchronize);
    m_gpu.clean_up(placement == Placement::mapped ? &Api::free_mapped : &Api::free, pointer);
  }

  void copy(void* to, const void* from, std::size_t bytes, NativeStream stream) override {
    if (bytes != 0) m_gpu.call("copy memory", &Driver::copy, to, from, bytes, stream);
  }
  void memset(void* to, unsigned char value, std::size_t bytes, NativeStream stream) override {
    if (bytes != 0) m_gpu.call("set memory", &Api::memset, to, value, bytes, stream);
  }

  void synchronize_device() override { m_gpu.call(k_finish, &Api::synchronize); }

  NativeStream create_stream() override {
    NativeStream stream = nullptr;
    m_gpu.call("create a stream", &Api::stream_create, &stream, 0U);
    return stream;
  }
  void destroy_stream(NativeStream stream) noexcept override {
    m_gpu.clean_up(&Api::stream_destroy, stream);
  }
  void synchronize(NativeStream stream) override {
    m_gpu.call(k_finish, &Api::stream_synchronize, stream);
  }
  bool is_idle(NativeStream stream) override {
    return m_gpu.call_unless(Status::not_ready, k_finish, &Api::stream_query, stream);
  }
  void wait(NativeStream stream, NativeEvent event) override {
    m_gpu.call("make a stream wait", &Api::stream_wait, stream, event, 0U);
  }
  bool is_capturing(NativeStream stream) override { return m_gpu.is_capturing(stream); }

  NativeEvent create_event() override {
    NativeEvent event = nullptr;
    m_gpu.call("create an event", &Api::event_create, &event, 0U);
    return event;
  }
  void destroy_event(NativeEvent event) noexcept override {
    m_gpu.clean_up(&Api::event_destroy, event);
  }
  void record(NativeEvent event, NativeStream stream) override {
    m_gpu.call("record an event", &Api::event_record, event, stream);
  }
  void synchronize_event(NativeEvent event) override {
    m_gpu.call(k_finish, &Api::event_synchronize, event);
  }
  bool is_complete(NativeEvent event) override {
    return m_gpu.call_unless(Status::not_ready, k_finish, &Api::event_query, event);
  }
  double milliseconds_between(NativeEvent start, NativeEvent end) override {
    float milliseconds = 0;
    m_gpu.call("time two events, both of which must have been recorded", &Api::event_elapsed,
               &milliseconds, start, end);
    return milliseconds;
  }

 private:
  static constexpr const char* k_finish = "finish the GPU's work";

  // Running out of memory would replace an error that the application has yet to read. Each thread
  // has its own.
  void* try_allocate(std::size_t bytes, Placement placement) override {
    if (!m_gpu.driver().has_last_error()) return allocate_here(bytes, placement);
    return std::async(std::launch::async, [&] { return allocate_here(bytes, placement); }).get();
  }

  void* allocate_here(std::size_t bytes, Placement placement) const {
    constexpr const char* k_action = "allocate memory";
    void* memory = nullptr;
    if (bytes > properties().total_memory) return nullptr;
    const bool succeeded =
        placement == Placement::device
            ? m_gpu.call_unless(Status::out_of_memory, k_action, &Api::allocate, &memory, bytes)
            : m_gpu.call_unless(Status::out_of_memory, k_action, &Api::allocate_mapped, &memory,
                                bytes, m_gpu.driver().mapped_flags());
    return succeeded ? memory : nullptr;
  }

  std::uint64_t queue_id(NativeStream stream) override {
    if (stream == nullptr) return 0;
    const DeviceScope current = m_gpu.scope();
    return m_gpu.driver().queue_id(stream);
  }

  void* allocate_in_graph(std::size_t bytes, NativeStream stream) override {
    void* memory = nullptr;
    m_gpu.call("allocate memory in a graph", &Api::allocate_async, &memory, bytes, stream);
    return memory;
  }
  void free_in_graph(void* pointer, NativeStream stream) noexcept override {
    m_gpu.clean_up(&Api::free_async, pointer, stream);
  }

  Gpu m_gpu;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Driver& driver, int device) {
  return std::make_unique<GpuBackend>(driver, device);
}

}  // namespace hipjit::gpu
