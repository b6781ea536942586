#include "runtime/cpu/shared_object.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>

#include "support/error.hpp"
#include "support/text.hpp"

namespace hipjit::cpu {
namespace {

// The loader takes a path that it has seen for the same library, and descriptors' numbers recur.
// So each load spells its path differently, with its serial number in "/" and "./".
std::string unique_path(const Descriptor& file) {
  static std::atomic<std::uint64_t> loads;
  std::string serial;
  for (std::uint64_t bits = ++loads; bits != 0; bits /= 2) serial += bits % 2 == 0 ? "/" : "./";
  std::error_code no_proc;  // Loading then fails, and names the path.
  // Not getpid(), since /proc may be that of another PID namespace.
  const std::string process = std::filesystem::read_symlink("/proc/self", no_proc);
  return format("/proc/{}/fd/{}{}", process, serial, file.get());
}

bool is_traced() {
  return !contains(try_read_file("/proc/self/status").value_or(""), "\nTracerPid:\t0\n");
}

}  // namespace

SharedObject::SharedObject(std::string_view image, bool has_debug_information)
    : m_file(memory_file("hipjit-kernels", image)),
      m_handle(dlopen(unique_path(m_file).c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (m_handle == nullptr) fail(ErrorKind::device, "cannot load the kernels: {}", dlerror());
  dlinfo(m_handle, RTLD_DI_LINKMAP, static_cast<void*>(&m_mapping));
  const bool leaves_enough_descriptors = m_file.get() < sysconf(_SC_OPEN_MAX) / 2;
  if (leaves_enough_descriptors && (has_debug_information || is_traced())) return;
  m_mapping->l_name[0] = '\0';  // Debuggers pass over an object that has no name.
  m_file = {};
}

SharedObject::~SharedObject() { dlclose(m_handle); }

std::byte* SharedObject::address_of(std::uint64_t symbol_value) const {
  return reinterpret_cast<std::byte*>(m_mapping->l_addr + symbol_value);
}

unsigned SharedObject::storage_id() const {
  std::size_t id = 0;
  dlinfo(m_handle, RTLD_DI_TLS_MODID, &id);
  return static_cast<unsigned>(id);
}

}  // namespace hipjit::cpu
