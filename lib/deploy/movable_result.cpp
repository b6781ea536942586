#include "deploy/portable.hpp"

#include <filesystem>
#include <set>

#include "compile/options.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;
using Kind = Dependency::Kind;

std::string without_end_slashes(std::string path) {
  path.erase(path.find_last_not_of('/') + 1);
  return path;
}

std::string normal(const std::string& path) {
  return without_end_slashes(fs::path(path).lexically_normal());
}

bool is_within(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || path[folder.size()] == '/');
}

bool is_system_path(const std::string& path) {
  const std::string plain = normal(path);
  return std::ranges::any_of(std::array{"/usr/include", "/usr/lib", "/usr/lib64", "/lib"},
                             [&](const char* folder) { return is_within(plain, folder); });
}

/// What follows the folder in `path`, however the engine has spelled it.
std::optional<std::string> rest_after(const Folder& folder, const std::string& path) {
  if (folder.flag.empty() && folder.absolute == k_system_include_folder) return std::nullopt;
  for (const std::string& prefix : {folder.given, folder.absolute, normal(folder.absolute)}) {
    if (is_within(path, prefix)) return path.substr(prefix.size());
  }
  return std::nullopt;
}

std::string relative_to(const std::string& path, const std::string& base) {
  return fs::path(normal(path)).lexically_relative(normal(base));
}

/// All that could spell a path for the compiler.
class Texts {
 public:
  Texts(const Request& request, const std::vector<std::string_view>& headers)
      : m_options(request.options), m_all(headers) {
    extract_include_folders(m_options);
    m_all.insert(m_all.end(), m_options.begin(), m_options.end());
    m_all.push_back(request.source);
    for (const NamedText& header : request.headers)
      m_all.insert(m_all.end(), {header.name, header.text});
  }

  bool mention(std::string_view part) const {
    return std::ranges::any_of(m_all, [&](std::string_view text) { return contains(text, part); });
  }

 private:
  Strings m_options;
  std::vector<std::string_view> m_all;
};

class Relocator {
 public:
  Relocator(PortableEntry& entry, const Texts& texts) : m_entry(entry), m_texts(texts) {}

  void add(const Dependency& dependency) {
    bool is_placed = false;
    for (size_t i = 0; i < m_entry.folders.size(); ++i) {
      // A file in nested folders may have been reached through any of them.
      if (const auto rest = rest_after(m_entry.folders[i], dependency.path)) {
        add_under(static_cast<std::int32_t>(i), *rest, dependency);
        is_placed = true;
      } else if (dependency.kind != Kind::contents &&
                 is_above(dependency.path, m_entry.folders[i])) {
        // A missing parent stands for the folder, and one that exists says nothing.
        if (dependency.kind == Kind::absent)
          add_under(static_cast<std::int32_t>(i), "", dependency);
        is_placed = true;
      }
    }
    if (!is_placed) add_outsider(dependency);
  }

 private:
  static bool is_above(const std::string& path, const Folder& folder) {
    return !is_system_path(path) &&
           (is_within(folder.given, path) || is_within(folder.absolute, path) ||
            is_within(normal(folder.absolute), path));
  }

  void add_under(std::int32_t folder, const std::string& path, const Dependency& dependency) {
    m_entry.dependencies.push_back({folder, path, dependency.kind, dependency.digest});
  }

  void add_outsider(const Dependency& dependency) {
    const std::string& path = dependency.path;
    const bool is_reached_from_folder = path.starts_with('/') && !is_system_path(path) &&
                                        !m_entry.folders.empty() &&
                                        !m_entry.folders[0].flag.empty();
    if (!is_reached_from_folder)
      return add_under(PortableDependency::k_no_folder, path, dependency);
    // Some engines resolve "../" before they say what they read.
    const std::string name = fs::path(path).filename();
    if (m_entry.climbs && !m_texts.mention(path) && !is_within(path, "/usr") &&
        m_texts.mention(name))
      return add_under(0, "/" + relative_to(path, m_entry.folders[0].absolute), dependency);
    add_under(PortableDependency::k_no_folder, path, dependency);
    if (dependency.kind != Kind::contents) return;
    for (Folder& folder : m_entry.folders) folder.is_fixed |= !folder.flag.empty();
  }

  PortableEntry& m_entry;
  const Texts& m_texts;
};

}  // namespace

Layout::Layout(const Request& request, const std::string& directory, const Toolchain* toolchain)
    : name(request.name) {
  Strings options = request.options;
  for (const auto& [flag, path] : extract_include_folders(options)) {
    const std::string given = without_end_slashes(path);
    folders.push_back({flag, given, path.starts_with('/') ? given : directory + "/" + given});
  }
  if (toolchain == nullptr) return;
  const std::string clang = toolchain->clang;
  for (const std::string& path :
       {clang.empty() ? "" : (fs::path(clang).parent_path().parent_path() / "lib/clang").string(),
        toolchain->include_folder}) {
    folders.push_back({"", path, path});
  }
}

bool Layout::is_applications(const std::string& path) const {
  for (const Folder& folder : folders) {
    if (rest_after(folder, path)) return !folder.flag.empty();
  }
  return !is_system_path(path);
}

PortableEntry make_portable(const Request& request, const Layout& layout, Artifact artifact,
                            const Dependencies& dependencies,
                            const std::vector<std::string_view>& headers) {
  const Texts texts(request, headers);
  PortableEntry entry{request.name, request.target.text()};
  const std::string name_folder = request.name.substr(0, request.name.rfind('/') + 1);
  entry.name_is_fixed = contains(request.source, "__FILE__") ||
                        contains(request.source, "__builtin_FILE") ||
                        contains(artifact.code, name_folder.empty() ? request.name : name_folder);
  entry.climbs = texts.mention("../");
  entry.folders = layout.folders;
  for (Folder& folder : entry.folders) {
    if (folder.absolute.empty()) continue;
    const std::string path = normal(folder.absolute);
    folder.is_fixed = contains(artifact.code, path) || contains(artifact.code, folder.absolute) ||
                      texts.mention(path + "/");
  }
  Relocator relocator(entry, texts);
  for (const Dependency& dependency : dependencies) relocator.add(dependency);
  entry.is_self_contained =
      !texts.mention("__has_include") &&
      std::ranges::none_of(entry.dependencies, [&](const PortableDependency& dependency) {
        return dependency.kind == Kind::contents &&
               (dependency.folder < 0 || !entry.folders[dependency.folder].flag.empty());
      });
  entry.artifact = std::move(artifact);
  return entry;
}

bool can_move(const PortableEntry& entry, const Layout& here) {
  if (entry.name_is_fixed && entry.name != here.name) return false;
  if (entry.folders.size() != here.folders.size()) return false;
  for (size_t i = 0; i < here.folders.size(); ++i) {
    const Folder& was = entry.folders[i];
    const Folder& is = here.folders[i];
    if (was.flag != is.flag || (was.is_fixed && was.absolute != is.absolute)) return false;
    // A library that stays where it is need not keep its distance from the sources.
    const bool has_moved = was.absolute != is.absolute || i == 0;
    if (entry.climbs && !was.flag.empty() && (has_moved || !is_system_path(is.absolute)) &&
        relative_to(was.absolute, entry.folders[0].absolute) !=
            relative_to(is.absolute, here.folders[0].absolute)) {
      return false;
    }
  }
  return true;
}

Dependency placed(const PortableDependency& dependency, const Layout& here) {
  const std::string folder =
      dependency.folder < 0 ? "" : here.folders.at(dependency.folder).absolute;
  return {folder + dependency.path, dependency.kind, dependency.digest};
}

Artifact placed_artifact(PortableEntry entry, const Layout& here) {
  std::string& log = entry.artifact.log;
  if (!entry.name.empty() && entry.name != here.name) log = replace_all(log, entry.name, here.name);
  std::set<std::string> replaced;
  for (size_t i = 0; i < std::min(entry.folders.size(), here.folders.size()); ++i) {
    const std::string& was = entry.folders[i].absolute;
    if (!was.empty() && replaced.insert(was).second)
      log = replace_all(log, was + "/", here.folders[i].absolute + "/");
  }
  return std::move(entry.artifact);
}

}  // namespace hipjit
