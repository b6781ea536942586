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

void Kernel::check_and_launch(const LaunchShape& shape, const Stream* stream,
                              const detail::LaunchArgument* given, std::size_t count,
                              const void** values, std::uint64_t* converted) const {
  const KernelState& kernel = *m_state;
  const std::vector<detail::TypeCode>& parameters = kernel.description.types;
  if (count != parameters.size()) {
    refuse(kernel, "it takes {} arguments, not {}", parameters.size(), count);
  }
  for (std::size_t index = 0; index < count; ++index) {
    const auto [value, type, owner] = given[index];
    const detail::TypeCode wanted = parameters[index];
    values[index] = convert_argument(value, type, wanted, converted[index]);
    if (values[index] == nullptr && is_matter_of_range(type, wanted)) {
      refuse(kernel, "argument {} is out of range for {}", index + 1, describe_type(wanted));
    }
    if (values[index] == nullptr) {
      refuse(kernel, "argument {} has type {}, and the kernel takes {}", index + 1,
             describe_type(type), describe_type(wanted));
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
  try {
    kernel.function->launch(shape, stream != nullptr ? stream->native() : nullptr, values);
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

}  // namespace hipjit
