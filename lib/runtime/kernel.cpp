#include <memory_resource>

#include "runtime/arguments.hpp"
#include "runtime/module_state.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

using detail::KernelState;

template <class... Arguments>
[[noreturn]] void refuse(const KernelState& kernel, fmt::format_string<const Arguments&...> pattern,
                         const Arguments&... arguments) {
  fail(ErrorKind::invalid_argument, "cannot launch '{}': {}", kernel.description.name,
       format(pattern, arguments...));
}

void check_extents(const KernelState& kernel, const char* what, Dim3 size,
                   const std::array<std::uint32_t, 3>& limit) {
  if (size.x <= limit[0] && size.y <= limit[1] && size.z <= limit[2]) return;
  refuse(kernel, "the {} of {} x {} x {} exceeds the limit of {} x {} x {} on {}", what, size.x,
         size.y, size.z, limit[0], limit[1], limit[2], kernel.backend.properties().id);
}

void check_shape(const KernelState& kernel, const LaunchShape& shape) {
  const DeviceProperties& device = kernel.backend.properties();
  check_extents(kernel, "grid", shape.grid, device.max_grid);
  check_extents(kernel, "block", shape.block, device.max_block);
  const std::uint64_t threads = shape.block.count();
  if (threads == 0 || threads > kernel.resources.max_threads_per_block) {
    refuse(kernel, "a block has {} threads, and this kernel takes 1 to {}", threads,
           kernel.resources.max_threads_per_block);
  }
  if (kernel.resources.static_shared_bytes > device.static_shared_memory_per_block) {
    refuse(kernel, "its fixed-size __shared__ variables take {} bytes, and {} allows {}",
           kernel.resources.static_shared_bytes, device.id, device.static_shared_memory_per_block);
  }
  const std::size_t room = device.shared_memory_per_block - kernel.resources.static_shared_bytes;
  if (shape.shared_bytes > room) {
    refuse(kernel, "it asks for {} bytes of dynamic shared memory, and {} has {} for it",
           shape.shared_bytes, device.id, room);
  }
}

/// The CPU devices share their memory, and GPUs of one vendor may have peer access.
bool can_reach(const Backend& device, const Backend* owner) {
  return owner == nullptr || owner->properties().kind == device.properties().kind;
}

}  // namespace

void Kernel::launch_described(const LaunchShape& shape, const Stream* stream,
                              const detail::LaunchArgument* arguments, std::size_t count,
                              detail::LaunchKind kind) const {
  const KernelState& kernel = *m_state;
  const std::vector<detail::TypeCode>& parameters = kernel.description.types;
  if (count != parameters.size()) {
    refuse(kernel, "it takes {} arguments, not {}", parameters.size(), count);
  }
  std::array<std::byte, 1024> buffer;  // Up to 64 arguments allocate nothing.
  std::pmr::monotonic_buffer_resource memory(buffer.data(), buffer.size());
  std::pmr::vector<const void*> values(count, &memory);
  std::pmr::vector<std::uint64_t> converted(count, &memory);
  for (std::size_t index = 0; index < count; ++index) {
    const auto [value, type, owner, layout] = arguments[index];
    const detail::TypeCode wanted = parameters[index];
    values[index] = convert_argument(value, type, wanted, converted[index]);
    if (values[index] == nullptr && is_matter_of_range(type, wanted)) {
      refuse(kernel, "argument {} is out of range for {}", index + 1, describe_type(wanted));
    }
    if (values[index] == nullptr) {
      refuse(kernel, "argument {} has type {}, and the kernel takes {}", index + 1,
             describe_type(type), describe_type(wanted));
    }
    if (layout != nullptr && involves_struct(wanted)) {
      const std::string& difference = kernel.struct_checks.difference(index, *layout);
      if (!difference.empty()) refuse(kernel, "in argument {}, {}", index + 1, difference);
    }
    if (!can_reach(kernel.backend, owner)) {
      refuse(kernel, "argument {} points into {}, and the kernel is on {}", index + 1,
             owner->properties().id, device().id());
    }
  }
  if (stream != nullptr && stream->device() != device()) {
    refuse(kernel, "the stream is on {}, and the kernel on {}", stream->device().id(),
           device().id());
  }
  check_shape(kernel, shape);
  if (shape.grid.count() == 0) return;
  const bool is_cooperative = kind == detail::LaunchKind::cooperative;
  if (is_cooperative) {
    const unsigned most = max_cooperative_blocks(shape.block.count(), shape.shared_bytes);
    if (shape.grid.count() > most) {
      refuse(kernel, "a cooperative launch has {} blocks, and {} holds {} such blocks at once",
             shape.grid.count(), device().id(), most);
    }
  }
  try {
    const auto launch = is_cooperative ? &Function::launch_cooperative : &Function::launch;
    (*kernel.function.*launch)(shape, stream != nullptr ? stream->native() : nullptr,
                               values.data());
  } catch (const Error& error) {
    fail(error.kind(), "kernel '{}': {}", name(), error.what());
  }
}

const std::string& Kernel::name() const { return m_state->description.name; }
Device Kernel::device() const { return Device(m_state->backend); }
KernelResources Kernel::resources() const { return m_state->resources; }

unsigned Kernel::occupancy(unsigned threads, std::size_t shared_bytes) const {
  return m_state->function->occupancy(threads, shared_bytes);
}

unsigned Kernel::max_cooperative_blocks(unsigned threads, std::size_t shared_bytes) const {
  return occupancy(threads, shared_bytes) * device().properties().multiprocessors;
}

unsigned Kernel::suggested_block_size(std::size_t shared_bytes,
                                      std::size_t shared_bytes_per_thread) const {
  const DeviceProperties& limits = m_state->backend.properties();
  const bool may_fit =
      std::max(shared_bytes, shared_bytes_per_thread) <= limits.shared_memory_per_block;
  unsigned best = 0, most_running = 0;
  // After the kernel's own limit, each multiple of the wave size below it.
  for (unsigned threads = resources().max_threads_per_block; may_fit && threads > 0;
       threads = (threads - 1) / limits.wave_size * limits.wave_size) {
    const unsigned running =
        threads * occupancy(threads, shared_bytes + threads * shared_bytes_per_thread);
    if (running > most_running) std::tie(best, most_running) = std::pair(threads, running);
  }
  if (best == 0) refuse(*m_state, "not even one wave has room for so much shared memory");
  return best;
}

}  // namespace hipjit
