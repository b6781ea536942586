#pragma once

#include "cache/disk_store.hpp"
#include "compile/job.hpp"

namespace hipjit::cli {

/// Compares a compile with the last one of the same file, which is noted in the disk cache.
class CompileHistory {
 public:
  CompileHistory(const Request& request, const std::string& file);

  /// Why the request will have to be compiled. Ask before compiling.
  Strings reasons_to_compile();

  void remember(const Dependencies& dependencies, bool succeeded);

 private:
  Job m_job;
  std::string m_file;
  std::optional<DiskStore> m_disk;  ///< Nothing if there is no toolchain.
};

}  // namespace hipjit::cli
