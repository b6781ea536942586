// AddressSanitizer's run-time library, which the application may have whether or not hipjit itself
// was built with it. The other functions need has_address_sanitizer().
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_poison_memory_region(
    const volatile void* start, std::size_t size);
extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_unpoison_memory_region(
    const volatile void* start, std::size_t size);
extern "C" [[gnu::weak, gnu::visibility("default")]] void* __asan_region_is_poisoned(
    void* start, std::size_t size);
// NOLINTEND(bugprone-reserved-identifier)

namespace hipjit::cpu {

inline bool has_address_sanitizer() { return __asan_poison_memory_region != nullptr; }

/// Has every instrumented access to these bytes reported.
inline void poison(const void* start, std::size_t size) {
  __asan_poison_memory_region(start, size);
}
inline void unpoison(const void* start, std::size_t size) {
  __asan_unpoison_memory_region(start, size);
}

/// The size of a variable whose symbol includes the sanitizer's padding.
inline std::size_t unpadded_size(std::byte* start, std::size_t size) {
  const auto* padding = static_cast<std::byte*>(__asan_region_is_poisoned(start, size));
  return padding != nullptr ? padding - start : size;
}

}  // namespace hipjit::cpu
