#include <hipjit/device.hpp>

#include <algorithm>
#include <cstring>

#include "runtime/devices.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

void require_pointer(const void* pointer, std::size_t bytes) {
  if (pointer == nullptr && bytes != 0) {
    fail(ErrorKind::invalid_argument, "a null pointer was given for {} bytes", bytes);
  }
}

/// A CPU device cannot reach a GPU's memory, so that GPU makes the copy.
Backend& copier(Backend& preferred, const void* to, const void* from) {
  if (preferred.is_gpu()) return preferred;
  for (const void* pointer : {to, from}) {
    Backend* owner = owner_of(pointer);
    if (owner != nullptr && owner->is_gpu()) return *owner;
  }
  return preferred;
}

void require_same_device(Device stream, Device event) {
  if (stream != event) {
    fail(ErrorKind::invalid_argument, "an event of {} was used on {}", event.id(), stream.id());
  }
}

}  // namespace

Device::Device() : m_backend(&default_backend()) {}
Device::Device(std::string_view id) : m_backend(&find_backend(id)) {}

std::vector<Device> Device::all() {
  std::vector<Device> devices;
  for (Backend* backend : all_backends()) devices.emplace_back(*backend);
  return devices;
}

Device Device::owning(const void* pointer) {
  Backend* owner = owner_of(pointer);
  return Device(owner != nullptr ? *owner : host_backend());
}

const DeviceProperties& Device::properties() const { return m_backend->properties(); }
void Device::synchronize() const { m_backend->synchronize_device(); }
void* Device::allocate(std::size_t bytes) const { return m_backend->allocate(bytes); }
void Device::release_scratch() const { m_backend->scratch_pool().release(*m_backend); }

void Device::free(void* pointer) const noexcept {
  if (pointer != nullptr) m_backend->free(pointer, Placement::device);
}

void Device::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes == 0) return;
  Stream::wrap(nullptr, *this).copy(to, from, bytes);
  m_backend->synchronize(nullptr);
}

void Device::fill(void* to, const void* value, std::size_t size, std::size_t count) const {
  constexpr std::size_t k_pattern_bytes = 64 << 10;
  const std::size_t total = size * count;
  if (total == 0) return;
  require_pointer(to, total);
  const std::string_view one(static_cast<const char*>(value), size);
  std::string pattern;
  if (one.find_first_not_of(one[0]) == std::string_view::npos) {
    m_backend->memset(to, one[0], total, nullptr);
  } else {
    while (pattern.size() < std::min(total, k_pattern_bytes)) pattern += one;
    m_backend->copy(to, pattern.data(), pattern.size(), nullptr);
    for (std::size_t done = pattern.size(); done < total; done *= 2) {
      m_backend->copy(static_cast<char*>(to) + done, to, std::min(done, total - done), nullptr);
    }
  }
  m_backend->synchronize(nullptr);
}

Stream::Stream(Device device)
    : m_device(device),
      m_native(device.backend().create_stream()),
      m_owner(m_native, [device](void* stream) { device.backend().destroy_stream(stream); }) {}

void Stream::synchronize() const { m_device.backend().synchronize(m_native); }
bool Stream::is_idle() const { return m_device.backend().is_idle(m_native); }

void Stream::wait(const Event& event) const {
  if (event.device().properties().kind == m_device.properties().kind) {
    m_device.backend().wait(m_native, event.native());
  } else {
    event.synchronize();
  }
}

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
  require_pointer(to, bytes);
  require_pointer(from, bytes);
  Backend& backend = copier(m_device.backend(), to, from);
  const bool is_own = &backend == &m_device.backend();
  backend.copy(to, from, bytes, is_own ? m_native : nullptr);
  if (!is_own) backend.synchronize(nullptr);
}

void Stream::memset(void* to, unsigned char value, std::size_t bytes) const {
  require_pointer(to, bytes);
  m_device.backend().memset(to, value, bytes, m_native);
}

Event::Event(Device device)
    : m_device(device), m_native(device.backend().create_event(), [device](void* event) {
        device.backend().destroy_event(event);
      }) {}

void Event::record() const { m_device.backend().record(native(), nullptr); }

void Event::record(const Stream& stream) const {
  require_same_device(stream.device(), m_device);
  m_device.backend().record(native(), stream.native());
}

void Event::synchronize() const { m_device.backend().synchronize_event(native()); }
bool Event::is_complete() const { return m_device.backend().is_complete(native()); }

double Event::milliseconds_since(const Event& start) const {
  require_same_device(m_device, start.device());
  start.synchronize();
  synchronize();
  return m_device.backend().milliseconds_between(start.native(), native());
}

}  // namespace hipjit
