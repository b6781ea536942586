// Opening AMD's device libraries takes longer than compiling a small kernel, since each has
// thousands of functions. So a pruned copy of each is kept, with only what this worker's programs
// have needed so far. A linker that takes only what is needed gets the same from either, so the
// module does not depend on which one was at hand.
//
// The copies are never checked against their files again. The libraries must be the toolchain's
// own, since a worker is replaced when those change.
#pragma once

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include "frontend.hpp"

namespace hipjit::resident {

class DeviceLibraries {
 public:
  /// Links in what the module needs. With a `compiler`, the functions get its attributes and become
  /// internal, as in Clang. Without, they stay as they are, as in HIP 5.2. False after an error.
  bool link(llvm::Module& module, const Strings& paths, const clang::CompilerInstance* compiler,
            const FileSystem& files, bool may_use_copies);

  /// Renews the copies that lacked something.
  void prune();

 private:
  struct DeviceLibrary {
    std::string whole;
    llvm::StringSet<> names;   ///< All that it defines or declares.
    llvm::StringSet<> needed;  ///< Those that a module has asked for.
    std::string pruned;        ///< Has all that is needed, or else is empty.
  };

  std::unique_ptr<llvm::Module> open(const std::string& path, const llvm::Module& user,
                                     const FileSystem& files, bool may_use_copy);

  std::map<std::string, DeviceLibrary> m_libraries;
};

}  // namespace hipjit::resident
