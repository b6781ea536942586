#include "restaging.hpp"

#include <cstdlib>
#include <filesystem>
#include <set>

#include "deploy/portable.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit::cli {
namespace {

namespace fs = std::filesystem;

bool have_conflict(const std::vector<RecordedFile>& some, const std::vector<RecordedFile>& others) {
  std::map<std::string_view, Digest> digests;
  for (const RecordedFile& file : some) digests[file.path] = file.digest;
  return std::ranges::any_of(others, [&](const RecordedFile& file) {
    return digests.try_emplace(file.path, file.digest).first->second != file.digest;
  });
}

/// Rooted, so that no ".." can lead out of a folder that it is appended to.
std::string rooted(const fs::path& path) { return ("/" / path).lexically_normal(); }

}  // namespace

std::vector<RecordedRequest> with_files_pooled(std::vector<RecordedRequest> requests) {
  std::map<Digest, std::vector<RecordedRequest*>> groups;
  for (RecordedRequest& recorded : requests) {
    Request request = recorded.request;
    request.target = {};
    groups[digest_of(encode(request, recorded.directory))].push_back(&recorded);
  }
  for (const auto& [key, group] : groups) {
    for (RecordedRequest* to : group) {
      for (const RecordedRequest* from : group) {
        if (to == from || have_conflict(to->files, from->files)) continue;
        std::set<std::string> known;
        for (const RecordedFile& file : to->files) known.insert(file.path);
        std::ranges::copy_if(from->files, std::back_inserter(to->files),
                             [&](const RecordedFile& file) { return !known.contains(file.path); });
      }
    }
  }
  return requests;
}

Restaged::Restaged(Request request, const RecordedRequest& recorded,
                   const std::map<Digest, std::string_view>& headers, const Toolchain& toolchain)
    : m_request(std::move(request)) {
  std::vector<NamedText> files;
  bool is_on_disk = true;
  for (const RecordedFile& file : recorded.files) {
    if (file.kind != Dependency::Kind::contents) continue;
    const std::string path = fs::path(recorded.directory) / file.path;
    const bool holds = Dependency{path, file.kind, file.digest}.holds();
    const auto contents = headers.find(file.digest);
    if (!holds && contents == headers.end())
      fail(ErrorKind::invalid_argument, "'{}' is neither in the recording nor on disk", path);
    files.push_back({rooted(path), holds ? read_file(path) : std::string(contents->second)});
    is_on_disk &= holds;
  }

  const Layout layout(m_request, recorded.directory);
  Strings folders;
  for (const Folder& folder : layout.folders) folders.push_back(rooted(folder.absolute));
  if (!is_on_disk && toolchain.clang.empty()) {
    copy_to_disk(files, folders);
  } else if (!is_on_disk) {
    // For Clang, a supplied header with an absolute name stands in for that file.
    m_request.headers.insert(m_request.headers.end(), files.begin(), files.end());
  }

  // The folders that were relative to the recorded directory, and the copies, go in front.
  const auto is_absolute = [](const Folder& folder) { return folder.given.starts_with('/'); };
  if (m_copies.empty() && std::ranges::all_of(layout.folders, is_absolute)) return;
  Strings search_path;
  for (size_t i = 0; i < folders.size(); ++i) {
    const Folder& folder = layout.folders[i];
    append(search_path, {folder.flag == "-include" ? "-idirafter" : folder.flag,
                         is_on_disk ? folder.absolute : m_copies + folders[i]});
  }
  m_request.options.insert(m_request.options.begin(), search_path.begin(), search_path.end());
}

void Restaged::copy_to_disk(const std::vector<NamedText>& files, const Strings& folders) {
  std::string folder = fs::temp_directory_path() / "hipjit-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) fail_with_errno("cannot create '{}'", folder);
  m_copies = folder;
  try {
    for (const std::string& searched : folders) fs::create_directories(m_copies + searched);
    for (const auto& [path, contents] : files) {
      fs::create_directories(fs::path(m_copies + path).parent_path());
      write_file_atomically(m_copies + path, contents);
    }
  } catch (const std::exception&) {
    fs::remove_all(m_copies);
    throw;
  }
}

Restaged::~Restaged() {
  std::error_code ignored;
  if (!m_copies.empty()) fs::remove_all(m_copies, ignored);
}

}  // namespace hipjit::cli
