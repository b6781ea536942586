// Loads a shared object that exists only in memory, apart from any other copy of it.
//
// The loader needs a path, and debuggers and sanitizers open that path again, from their own
// process and at any time. So it names a descriptor of this process by the process's number, and it
// is withdrawn when that descriptor is closed, since the number may next belong to a pipe.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "support/os/file.hpp"

struct link_map;

namespace hipjit::cpu {

class SharedObject {
 public:
  /// Holds a descriptor only if the image has debug information or a debugger is attached.
  SharedObject(std::string_view image, bool has_debug_information);
  SharedObject(const SharedObject&) = delete;
  SharedObject& operator=(const SharedObject&) = delete;
  ~SharedObject();

  std::byte* address_of(std::uint64_t symbol_value) const;

  /// The number by which the C library knows the object's thread-local storage.
  unsigned storage_id() const;

 private:
  Descriptor m_file;
  void* m_handle;
  link_map* m_mapping = nullptr;
};

}  // namespace hipjit::cpu
