#include "support/os/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "support/bookkeeping.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

// A child forked during the walk would inherit the loader's lock, held.
void for_each_library(int (*visit)(dl_phdr_info*, std::size_t, void*), void* data) {
  const std::lock_guard lock(bookkeeping_mutex());
  dl_iterate_phdr(visit, data);
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& name)
    : m_name(name), m_handle(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
  if (m_handle == nullptr) m_error = dlerror();
}

void* SharedLibrary::find(const char* symbol) const {
  return m_handle == nullptr ? nullptr : dlsym(m_handle, symbol);
}

void* SharedLibrary::require(const char* symbol) const {
  if (m_handle == nullptr) fail(ErrorKind::toolchain, "cannot load {}", m_error);
  void* address = find(symbol);
  if (address == nullptr) fail(ErrorKind::toolchain, "'{}' has no symbol {}", m_name, symbol);
  return address;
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

}  // namespace hipjit
