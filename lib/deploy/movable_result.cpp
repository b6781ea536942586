#include "deploy/movable_result.hpp"

#include <filesystem>
#include <set>

#include "compile/options.hpp"
#include "support/serialize.hpp"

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

/// What follows the folder in `path`, however the engine has spelled it.
std::optional<std::string> rest_after(const SearchFolder& folder, const std::string& path) {
  if (folder.flag.empty() && folder.absolute == k_system_include_folder) return std::nullopt;
  for (const std::string& prefix : {folder.given, folder.absolute, normal(folder.absolute)}) {
    if (is_within(path, prefix)) return path.substr(prefix.size());
  }
  return std::nullopt;
}

std::string relative_to(const std::string& path, const std::string& base) {
  return fs::path(normal(path)).lexically_relative(normal(base));
}

bool is_same_folder(const std::string& one, const std::string& other) {
  std::error_code missing;
  return normal(one) == normal(other) || fs::equivalent(one, other, missing);
}

/// Clang searches a folder only once, and not as -I if it is a system folder too. So the order of
/// the search depends on which folders are the same.
bool has_same_repeats(const std::vector<SearchFolder>& was, const std::vector<SearchFolder>& is) {
  for (size_t i = 0; i < is.size(); ++i) {
    const bool has_moved = was[i].absolute != is[i].absolute;
    if (is[i].flag.empty() || !has_moved) continue;
    if (is_system_path(was[i].absolute) || is_system_path(is[i].absolute)) return false;
    for (size_t j = 0; j < is.size(); ++j) {
      if (j != i && (normal(was[i].absolute) == normal(was[j].absolute)) !=
                        is_same_folder(is[i].absolute, is[j].absolute))
        return false;
    }
  }
  return true;
}

/// Whether a symbolic link makes it the same as another, which its path would not show elsewhere.
bool has_hidden_repeat(const SearchFolder& folder, const std::vector<SearchFolder>& all) {
  return std::ranges::any_of(all, [&](const SearchFolder& other) {
    return normal(folder.absolute) != normal(other.absolute) &&
           is_same_folder(folder.absolute, other.absolute);
  });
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

class DependencyLocator {
 public:
  DependencyLocator(MovableResult& result, const Texts& texts) : m_result(result), m_texts(texts) {}

  void add(const Dependency& dependency) {
    bool is_located = false;
    for (size_t i = 0; i < m_result.folders.size(); ++i) {
      // A file in nested folders may have been reached through any of them.
      if (const auto rest = rest_after(m_result.folders[i], dependency.path)) {
        add_under(static_cast<std::int32_t>(i), *rest, dependency);
        is_located = true;
      } else if (dependency.kind != Kind::contents &&
                 is_above(dependency.path, m_result.folders[i])) {
        // A missing parent stands for the folder, and one that exists says nothing.
        if (dependency.kind == Kind::absent)
          add_under(static_cast<std::int32_t>(i), "", dependency);
        is_located = true;
      }
    }
    if (!is_located) add_outsider(dependency);
  }

 private:
  static bool is_above(const std::string& path, const SearchFolder& folder) {
    return !is_system_path(path) &&
           (is_within(folder.given, path) || is_within(folder.absolute, path) ||
            is_within(normal(folder.absolute), path));
  }

  void add_under(std::int32_t folder, const std::string& path, const Dependency& dependency) {
    m_result.dependencies.push_back({folder, path, dependency.kind, dependency.digest});
  }

  void add_outsider(const Dependency& dependency) {
    const std::string& path = dependency.path;
    const bool is_reached_from_folder = path.starts_with('/') && !is_system_path(path) &&
                                        !m_result.folders.empty() &&
                                        !m_result.folders[0].flag.empty();
    if (!is_reached_from_folder) return add_under(MovableDependency::k_no_folder, path, dependency);
    // Some engines resolve "../" before they say what they read.
    const std::string name = fs::path(path).filename();
    if (m_result.includes_parent && !m_texts.mention(path) && !is_within(path, "/usr") &&
        m_texts.mention(name))
      return add_under(0, "/" + relative_to(path, m_result.folders[0].absolute), dependency);
    add_under(MovableDependency::k_no_folder, path, dependency);
    if (dependency.kind != Kind::contents) return;
    for (SearchFolder& folder : m_result.folders) folder.is_fixed |= !folder.flag.empty();
  }

  MovableResult& m_result;
  const Texts& m_texts;
};

}  // namespace

bool is_system_path(const std::string& path) {
  const std::string plain = normal(path);
  return std::ranges::any_of(std::array{"/usr/include", "/usr/lib", "/usr/lib64", "/lib"},
                             [&](const char* folder) { return is_within(plain, folder); });
}

SearchPath::SearchPath(const Request& request, const std::string& directory,
                       const Toolchain* toolchain)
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

bool SearchPath::is_applications(const std::string& path) const {
  for (const SearchFolder& folder : folders) {
    if (rest_after(folder, path)) return !folder.flag.empty();
  }
  return !is_system_path(path);
}

Digest movable_digest(Request request, std::string_view salt) {
  extract_include_folders(request.options);
  request.name.erase(0, request.name.rfind('/') + 1);
  return digest_of(encode(request.source, request.name, request.headers, request.options,
                          request.name_expressions, request.target, request.output,
                          request.link_inputs, salt));
}

MovableResult make_movable(const Request& request, const SearchPath& search_path, Artifact artifact,
                           const Dependencies& dependencies,
                           const std::vector<std::string_view>& headers) {
  const Texts texts(request, headers);
  MovableResult result{request.name, request.target.text()};
  const std::string name_folder = request.name.substr(0, request.name.rfind('/') + 1);
  result.name_is_fixed = contains(request.source, "__FILE__") ||
                         contains(request.source, "__builtin_FILE") ||
                         contains(artifact.code, name_folder.empty() ? request.name : name_folder);
  result.includes_parent = texts.mention("../");
  result.folders = search_path.folders;
  for (SearchFolder& folder : result.folders) {
    if (folder.absolute.empty()) continue;
    const std::string path = normal(folder.absolute);
    folder.is_fixed = contains(artifact.code, path) || contains(artifact.code, folder.absolute) ||
                      texts.mention(path + "/") ||
                      (!folder.flag.empty() && has_hidden_repeat(folder, search_path.folders));
  }
  DependencyLocator locator(result, texts);
  for (const Dependency& dependency : dependencies) locator.add(dependency);
  result.is_self_contained =
      !texts.mention("__has_include") &&
      std::ranges::none_of(result.dependencies, [&](const MovableDependency& dependency) {
        return dependency.kind == Kind::contents &&
               (dependency.folder < 0 || !result.folders[dependency.folder].flag.empty());
      });
  result.artifact = std::move(artifact);
  return result;
}

bool can_move(const MovableResult& result, const SearchPath& here) {
  if (result.name_is_fixed && result.name != here.name) return false;
  if (result.folders.size() != here.folders.size()) return false;
  for (size_t i = 0; i < here.folders.size(); ++i) {
    const SearchFolder& was = result.folders[i];
    const SearchFolder& is = here.folders[i];
    if (was.flag != is.flag || (was.is_fixed && was.absolute != is.absolute)) return false;
    // A library that stays where it is need not keep its distance from the sources.
    const bool has_moved = was.absolute != is.absolute || i == 0;
    if (result.includes_parent && !was.flag.empty() &&
        (has_moved || !is_system_path(is.absolute)) &&
        relative_to(was.absolute, result.folders[0].absolute) !=
            relative_to(is.absolute, here.folders[0].absolute)) {
      return false;
    }
  }
  return has_same_repeats(result.folders, here.folders);
}

Dependency moved(const MovableDependency& dependency, const SearchPath& here) {
  const std::string folder =
      dependency.folder < 0 ? "" : here.folders.at(dependency.folder).absolute;
  return {folder + dependency.path, dependency.kind, dependency.digest};
}

Artifact moved_artifact(MovableResult result, const SearchPath& here) {
  std::string& log = result.artifact.log;
  if (!result.name.empty() && result.name != here.name)
    log = replace_all(log, result.name, here.name);
  std::set<std::string> replaced;
  for (size_t i = 0; i < std::min(result.folders.size(), here.folders.size()); ++i) {
    const std::string& was = result.folders[i].absolute;
    if (!was.empty() && replaced.insert(was).second)
      log = replace_all(log, was + "/", here.folders[i].absolute + "/");
  }
  return std::move(result.artifact);
}

}  // namespace hipjit
