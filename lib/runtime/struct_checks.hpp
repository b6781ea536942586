// Compares the fields of a struct that the host describes with those that a kernel declares.
//
// Two structs of one size may hold other fields, or the same in another order. Only the compiler
// knows the kernel's, so it is asked: once for each parameter and host type, and then through the
// cache. Where there is no source or no compiler, as for embedded kernels, only sizes are compared.
#pragma once

#include <hipjit/module.hpp>

#include <map>
#include <mutex>

#include "runtime/program.hpp"

namespace hipjit {

struct detail::StructLayout {
  /// A field, or a field of one, that is itself no described struct.
  struct Leaf {
    std::string path;  ///< Such as "origin.x".
    std::size_t offset, size;
    TypeCode element;  ///< An array counts as its elements, and a pointer has no pointee.
  };

  std::string name;
  std::vector<Leaf> leaves;
};

/// Those of one kernel, which must outlive this.
class StructChecks {
 public:
  explicit StructChecks(const Export& kernel) : m_kernel(kernel) {}

  /// How the struct that the parameter is or points to differs from `layout`; empty if it does not.
  const std::string& difference(std::size_t parameter, const detail::StructLayout& layout);

 private:
  const Export& m_kernel;
  std::mutex m_mutex;
  std::map<std::pair<std::size_t, const detail::StructLayout*>, std::string> m_differences;
};

}  // namespace hipjit
