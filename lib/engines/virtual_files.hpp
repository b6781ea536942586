// The files that Clang sees in memory, under a root that exists on no disk.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>

namespace hipjit {

inline const std::string k_virtual_root = "/hipjit-vfs/";
inline const std::string k_source_path = k_virtual_root + "source/program";
inline const std::string k_supplied_folder = k_virtual_root + "supplied/include";
inline const std::string k_builtin_folder = k_virtual_root + "builtin";
inline const std::string k_prelude_folder = k_virtual_root + "prelude";
inline const std::string k_hiprtc_header_path = k_prelude_folder + "/hiprtc_runtime.h";

class VirtualFiles {
 public:
  VirtualFiles() = default;
  VirtualFiles(const VirtualFiles&) = delete;
  VirtualFiles& operator=(const VirtualFiles&) = delete;

  /// A later file replaces an earlier one of the same path.
  void add(const std::string& path, std::string contents) {
    refer(path, m_owned.emplace_back(std::move(contents)));
  }

  /// `contents` must outlive this object and be followed by a zero byte.
  void refer(const std::string& path, std::string_view contents) { m_files[path] = contents; }

  const std::map<std::string, std::string_view>& files() const { return m_files; }

 private:
  std::deque<std::string> m_owned;
  std::map<std::string, std::string_view> m_files;
};

}  // namespace hipjit
