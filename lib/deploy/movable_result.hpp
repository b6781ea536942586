// Results that leave the machine that made them, in a bundle or through Redis. Their dependencies
// are kept relative to the include folders, so that a machine with the same files elsewhere can
// check them. A result is refused where the compiler would search those folders in another way.
#pragma once

#include "compile/job.hpp"

namespace hipjit {

/// Whether the path lies where the system keeps its headers and libraries.
bool is_system_path(const std::string& path);

struct SearchFolder {
  std::string flag;  ///< As in IncludeFolder; empty for one of the toolchain's own.
  std::string given;
  std::string absolute;
  bool is_fixed = false;  ///< The result spells this path, so it suits no other.

  static auto fields(auto& self) {
    return std::tie(self.flag, self.given, self.absolute, self.is_fixed);
  }
};

/// Where one machine keeps what a request reads: the request's folders, then the toolchain's.
struct SearchPath {
  SearchPath(const Request& request, const std::string& directory,
             const Toolchain* toolchain = nullptr);

  /// Whether the path belongs to the application, and not to the toolchain or the system.
  bool is_applications(const std::string& path) const;

  std::string name;
  std::vector<SearchFolder> folders;
};

struct MovableDependency {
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
struct MovableResult {
  std::string name;
  std::string target;
  bool name_is_fixed = false;
  bool includes_parent = false;    ///< It includes "../", so its folders may only move together.
  bool is_self_contained = false;  ///< No search path could change it.
  std::vector<SearchFolder> folders;
  std::vector<MovableDependency> dependencies;
  Artifact artifact;

  static auto fields(auto& self) {
    return std::tie(self.name, self.target, self.name_is_fixed, self.includes_parent,
                    self.is_self_contained, self.folders, self.dependencies,
                    self.artifact.succeeded, self.artifact.code, self.artifact.log,
                    self.artifact.lowered_names);
  }
};

/// Of the request without its include folders and without the folder in its name: a MovableResult
/// knows which of those it suits. It keys stored bundles, so what it covers must never change.
Digest movable_digest(Request request, std::string_view salt);

/// `headers` are the texts of the application's files among the dependencies.
MovableResult make_movable(const Request& request, const SearchPath& search_path, Artifact artifact,
                           const Dependencies& dependencies,
                           const std::vector<std::string_view>& headers);

/// Whether the result's name and folders can stand for those of `here`.
bool can_move(const MovableResult& result, const SearchPath& here);

/// The dependency as it is on this machine. can_move() must hold.
Dependency moved(const MovableDependency& dependency, const SearchPath& here);

/// The artifact, with this machine's paths in its log.
Artifact moved_artifact(MovableResult result, const SearchPath& here);

/// The system's include folder, where it is the toolchain's too, holds files of both.
constexpr std::string_view k_system_include_folder = "/usr/include";

}  // namespace hipjit
