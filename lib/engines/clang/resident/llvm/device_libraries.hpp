// Opening AMD's device libraries takes longer than compiling a small kernel, and most small kernels
// use only their work-item functions. So those are kept as a library of their own.
#pragma once

#include <llvm/IR/Module.h>

#include <map>

#include "support/text.hpp"

namespace hipjit {

class DeviceLibraries {
 public:
  /// The work-item functions of the libraries at `paths`, as bitcode.
  const std::string& work_item_library(const Strings& paths);

  /// Links in what the module needs, with the libraries' own attributes, as HIP 5.2 does.
  void link_into(llvm::Module& module, const Strings& paths);

 private:
  std::map<Strings, std::string> m_work_item_libraries;
};

}  // namespace hipjit
