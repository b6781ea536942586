#include "runtime/gpu/driver.hpp"

#include <atomic>

#include "support/error.hpp"

namespace hipjit::gpu {

void Driver::fail_with(Status status, const char* action) const {
  fail(status == Status::out_of_memory ? ErrorKind::out_of_memory : ErrorKind::device,
       "cannot {}: {}", action, explain(status));
}

std::uint64_t Driver::queue_id(NativeStream stream) const {
  // This handle means a different stream in each thread. Real handles are even.
  constexpr std::uintptr_t k_per_thread_stream = 2;
  static std::atomic<std::uint64_t> threads;
  const auto handle = reinterpret_cast<std::uintptr_t>(stream);
  if (handle != k_per_thread_stream) return handle;
  thread_local const std::uint64_t own = ++threads * 2 + 1;
  return own;
}

}  // namespace hipjit::gpu
