#include "support/os/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <memory>
#include <span>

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

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  for_each_library(
      [](dl_phdr_info* library, std::size_t, void* data) {
        static_cast<std::vector<std::string>*>(data)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

std::vector<std::string> library_search_path(const std::string& loaded) {
  const std::unique_ptr<void, int (*)(void*)> handle(
      dlopen(loaded.empty() ? nullptr : loaded.c_str(), RTLD_LAZY | RTLD_NOLOAD), dlclose);
  Dl_serinfo sizes{};
  if (!handle || dlinfo(handle.get(), RTLD_DI_SERINFOSIZE, &sizes) != 0) {
    dlerror();  // The application must not find our error.
    return {};
  }
  std::vector<Dl_serinfo> storage(sizes.dls_size / sizeof sizes + 1, sizes);
  dlinfo(handle.get(), RTLD_DI_SERINFO, storage.data());
  std::vector<std::string> folders;
  for (const Dl_serpath& entry : std::span(&storage[0].dls_serpath[0], sizes.dls_cnt))
    folders.emplace_back(entry.dls_name);
  return folders;
}

std::optional<std::string> loaded_library(std::string_view name) {
  for (std::string& path : loaded_libraries()) {
    if (path.compare(path.rfind('/') + 1, name.size(), name) == 0) return std::move(path);
  }
  return std::nullopt;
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
