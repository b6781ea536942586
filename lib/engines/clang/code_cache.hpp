// Generated code, kept in the disk cache under the module that it came from. A request's own key
// changes with every edit; this one survives an edit that changes no code, such as to a comment, a
// name or an unused macro, and in the resident engine an edit to another kernel.
//
// An entry holds for one build of hipjit, one engine and one toolchain.
#pragma once

#include <memory>

#include "cache/entry.hpp"
#include "compile/job.hpp"

namespace hipjit {

/// Threads may share it. It is always empty for a job whose cache is off.
class CodeCache {
 public:
  /// `build` is the Handshake's.
  CodeCache(const Job& job, const std::string& build);

  /// `input` is all that the code depends on, apart from the entry's own dependencies.
  std::shared_ptr<const Entry> get(std::string_view input) const;
  void put(std::string_view input, Entry entry) const;

 private:
  Digest key_for(std::string_view input) const;

  CacheSettings m_settings;
  std::string m_scope;
};

}  // namespace hipjit
