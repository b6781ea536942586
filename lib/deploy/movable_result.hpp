// Results that outlive the machine that made them. Their dependencies are kept relative to the
// include folders, so that a machine with the same files elsewhere can check them.
#pragma once

#include "worker/protocol.hpp"

namespace hipjit {

struct Folder {
  std::string flag;  ///< As in IncludeFolder; empty for one of the toolchain's own.
  std::string given;
  std::string absolute;
  bool is_fixed = false;  ///< The result spells this path, so it suits no other.

  static auto fields(auto& self) {
    return std::tie(self.flag, self.given, self.absolute, self.is_fixed);
  }
};

/// Where one machine keeps what a request reads: the request's folders, then the toolchain's.
struct Layout {
  Layout(const Request& request, const std::string& directory,
         const Toolchain* toolchain = nullptr);

  /// Whether the path belongs to the application, and not to the toolchain or the system.
  bool is_applications(const std::string& path) const;

  std::string name;
  std::vector<Folder> folders;
};

struct PortableDependency {
  static constexpr std::int32_t k_no_folder = -1;

  std::int32_t folder = k_no_folder;
  std::string path;  ///< Follows the folder's; empty for the folder itself.
  Dependency::Kind kind = Dependency::Kind::absent;
  Digest digest{};

  static auto fields(auto& self) {
    return std::tie(self.folder, self.path, self.kind, self.digest);
  }
};

/// Bundles store this: a change to its fields needs a new version of their format.
struct PortableEntry {
  std::string name;
  std::string target;
  bool name_is_fixed = false;
  bool climbs = false;             ///< It includes "../", so its folders may only move together.
  bool is_self_contained = false;  ///< No search path could change it.
  std::vector<Folder> folders;
  std::vector<PortableDependency> dependencies;
  Artifact artifact;

  static auto fields(auto& self) {
    return std::tie(self.name, self.target, self.name_is_fixed, self.climbs, self.is_self_contained,
                    self.folders, self.dependencies, self.artifact.succeeded, self.artifact.code,
                    self.artifact.log, self.artifact.lowered_names);
  }
};

/// `headers` are the texts of the application's files among the dependencies.
PortableEntry make_portable(const Request& request, const Layout& layout, Artifact artifact,
                            const Dependencies& dependencies,
                            const std::vector<std::string_view>& headers);

/// Whether the entry's name and folders can stand for those of `here`.
bool can_move(const PortableEntry& entry, const Layout& here);

/// The dependency as it is on this machine. can_move() must hold.
Dependency placed(const PortableDependency& dependency, const Layout& here);

/// The artifact, with this machine's paths in its log.
Artifact placed_artifact(PortableEntry entry, const Layout& here);

/// The system's include folder, where it is the toolchain's too, holds files of both.
constexpr std::string_view k_system_include_folder = "/usr/include";

}  // namespace hipjit
