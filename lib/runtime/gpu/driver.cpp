#include "runtime/gpu/driver.hpp"

#include <link.h>

#include <atomic>

#include "runtime/bookkeeping.hpp"
#include "support/error.hpp"

namespace hipjit::gpu {
namespace {

// A child forked during the walk would inherit the loader's lock, held.
void for_each_library(int (*visit)(dl_phdr_info*, std::size_t, void*), void* data) {
  const std::lock_guard lock(bookkeeping_mutex());
  dl_iterate_phdr(visit, data);
}

}  // namespace

void Driver::fail_with(Status status, const char* action) const {
  const std::string cause = explain(status);
  forget_error();
  fail(status == Status::out_of_memory ? ErrorKind::out_of_memory : ErrorKind::device,
       "cannot {}: {}", action, cause);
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

std::optional<std::string> loaded_library(std::string_view name) {
  struct Search {
    std::string_view name;
    std::optional<std::string> path;
  } search{name};
  for_each_library(
      [](dl_phdr_info* library, std::size_t, void* data) {
        auto& [wanted, found] = *static_cast<Search*>(data);
        const std::string_view path = library->dlpi_name;
        if (path.substr(path.rfind('/') + 1).starts_with(wanted)) found = path;
        return int{found.has_value()};
      },
      &search);
  return search.path;
}

std::uint64_t library_loads() {
  std::uint64_t loads = 0;
  for_each_library(
      [](dl_phdr_info* first, std::size_t, void* data) {
        *static_cast<std::uint64_t*>(data) = first->dlpi_adds;
        return 1;
      },
      &loads);
  return loads;
}

}  // namespace hipjit::gpu
