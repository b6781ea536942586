#include "deploy/bundles/header_check.hpp"

#include <filesystem>

#include "support/error.hpp"
#include "support/os/file.hpp"
#include "syntax/lexer.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;
using Kind = Dependency::Kind;

std::vector<std::string_view> texts_of(const Request& request) {
  std::vector<std::string_view> texts = {request.source};
  for (const NamedText& header : request.headers) texts.push_back(header.text);
  return texts;
}

bool has_same_folders(const MovableResult& result, const SearchPath& here) {
  return std::ranges::equal(result.folders, here.folders, [](const auto& was, const auto& is) {
    return was.flag == is.flag && was.given == is.given;
  });
}

/// The path of the first file of that name in the folders; empty if there is none.
std::string find_file(const SearchPath& here, std::string_view name) {
  for (const SearchFolder& folder : here.folders) {
    std::string path = format("{}/{}", folder.absolute, name);
    if (!is_system_path(path) && is_file(path)) return path;
  }
  return {};
}

/// For a result that read none of the application's files, under other include folders.
std::string objection_to_new_folders(const Request& request, const SearchPath& here) {
  for (const std::string_view text : texts_of(request)) {
    Lexer lexer(text);
    while (const Token token = lexer.next()) {
      if (token.kind != TokenKind::directive) continue;
      const Directive directive = parse_directive(token);
      if (!directive.name.starts_with("include")) continue;
      const std::string_view rest = trim(directive.rest);
      if (!rest.starts_with('<') && !rest.starts_with('"'))
        return "it has this program for other include folders";
      const std::string_view name = rest.substr(1, rest.find_first_of(">\"", 1) - 1);
      if (name.starts_with("hipjit/")) continue;
      if (const std::string path = find_file(here, name); !path.empty())
        return format("'{}' was not there when it was built", path);
    }
  }
  return {};
}

/// The compiler stops at a missing folder, so nobody knows which files it would have sought there.
bool has_appeared(const std::string& path) {
  std::error_code error;
  return fs::exists(path, error) && !(is_directory(path) && fs::is_empty(path, error));
}

void check_missing(const MovableDependency& header, const Request& request, const SearchPath& here,
                   HeaderCheck& check) {
  const std::string path = check.dependencies.back().path;
  const bool is_in_folder = header.folder != MovableDependency::k_no_folder;
  if (is_in_folder && !header.path.empty()) {
    if (const std::string other = find_file(here, header.path.substr(1)); !other.empty())
      check.objection = format("'{}' is gone, and '{}' would be read instead", path, other);
  }
  check.is_provisional |= is_directory(is_in_folder ? here.folders[header.folder].absolute
                                                    : fs::absolute(path).parent_path().string()) ||
                          is_file(std::string(k_system_include_folder) + header.path) ||
                          std::ranges::any_of(texts_of(request), [](std::string_view text) {
                            return contains(text, "__has_include");
                          });
}

}  // namespace

HeaderCheck check_headers(const MovableResult& result, const Request& request,
                          const SearchPath& here) {
  if (result.name_is_fixed && result.name != here.name)
    return {format("it has this program under the name '{}'", result.name)};
  const bool is_in_place = has_same_folders(result, here);
  if (!is_in_place && !can_move(result, here)) {
    return {result.is_self_contained ? objection_to_new_folders(request, here)
                                     : "it has this program for other include folders"};
  }

  HeaderCheck check;
  bool has_some = false;
  bool lacks_some = false;
  for (const MovableDependency& movable : result.dependencies) {
    if (movable.folder < MovableDependency::k_no_folder ||
        movable.folder >= std::ssize(here.folders))
      fail(ErrorKind::invalid_argument, "it is damaged: an entry names no folder");
    const Dependency& dependency = check.dependencies.emplace_back(moved(movable, here));
    const std::string& path = dependency.path;
    if (dependency.kind != Kind::contents) {
      if (has_appeared(path)) return {format("'{}' was not there when it was built", path)};
    } else if (is_file(path)) {
      has_some = true;
      if (!dependency.holds())
        return {format("'{}' differs from the header that it was built with", path)};
    } else if (!is_in_place) {
      // Only their headers could show that other folders stand for the recorded ones.
      return {format("the include folders differ, and '{}' is missing", path)};
    } else {
      lacks_some = true;
      check_missing(movable, request, here, check);
      if (!check.objection.empty()) break;
    }
  }
  check.is_provisional |= has_some && lacks_some;
  return check;
}

}  // namespace hipjit
