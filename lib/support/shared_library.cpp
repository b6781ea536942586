#include "support/shared_library.hpp"

#include <dlfcn.h>

#include "support/error.hpp"

namespace hipjit {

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

}  // namespace hipjit
