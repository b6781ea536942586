#include "cache/disk_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "support/error.hpp"
#include "support/log.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t k_block = 4096;
constexpr std::uint64_t k_largest_entry = std::uint64_t{1} << 30;
constexpr time_t k_touch_after_seconds = 600;
constexpr time_t k_abandoned_after_seconds = 3600;

std::uint64_t blocks_for(std::uint64_t bytes) { return (bytes + k_block - 1) / k_block; }

bool others_can_write(const struct stat& folder) {
  // Many systems give each user a group of their own, and a umask that lets it write.
  const bool private_group = folder.st_gid == folder.st_uid;
  return (folder.st_mode & S_IWOTH) != 0 || ((folder.st_mode & S_IWGRP) != 0 && !private_group);
}

bool has_other_owner(const struct stat& folder) {
  return folder.st_uid != geteuid() && folder.st_uid != 0;
}

bool make_folders(const fs::path& folder, mode_t mode) {
  if (mkdir(folder.c_str(), mode) == 0 || errno == EEXIST) return true;
  if (errno != ENOENT || !make_folders(folder.parent_path(), mode)) return false;
  return mkdir(folder.c_str(), mode) == 0 || errno == EEXIST;
}

struct StoredFile {
  std::string path;
  std::uint64_t bytes;
  timespec used;
  bool is_entry;
};

// The folder is the user's choice, and may hold their files too.
bool is_ours(const fs::path& path) {
  return path.filename().string().append(".").find_first_not_of("0123456789abcdef") ==
         2 * sizeof(Digest) - 2;
}

std::vector<StoredFile> list_files(const std::string& root) {
  std::vector<StoredFile> files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(root, error), end; !error && at != end;
       at.increment(error)) {
    struct stat status{};
    if (at.depth() != 1 || !is_ours(at->path()) || lstat(at->path().c_str(), &status) != 0)
      continue;
    files.push_back({at->path(), blocks_for(status.st_size) * k_block, status.st_mtim,
                     !at->path().has_extension()});
  }
  return files;
}

DiskStore::Usage usage_of(const std::vector<StoredFile>& files) {
  DiskStore::Usage usage;
  for (const StoredFile& file : files) {
    usage.entries += file.is_entry ? 1 : 0;
    usage.bytes += file.bytes;
  }
  return usage;
}

}  // namespace

DiskStore::DiskStore(CacheSettings settings)
    : m_settings(std::move(settings)), m_root(m_settings.folder + "/v1") {
  // Existence first: a folder that appears after the ownership check must not be read.
  m_exists = is_directory(m_root);
  m_problem = find_problem();
  if (!m_problem.empty() && m_settings.enabled) log::warn("no disk cache: {}", m_problem);
}

std::string DiskStore::find_problem() const {
  if (!m_settings.enabled) return "HIPJIT_CACHE is off";
  if (m_settings.folder.empty()) return "HIPJIT_CACHE_DIR, XDG_CACHE_HOME and HOME are all unset";
  if (m_settings.shared) return {};
  for (const std::string* folder : {&m_settings.folder, &m_root}) {
    struct stat status{};
    if (stat(folder->c_str(), &status) != 0) return {};
    // In a sticky folder such as /tmp, nobody else can replace the root.
    const bool guards_root = folder != &m_root && (status.st_mode & S_ISVTX) != 0;
    if (has_other_owner(status) || (others_can_write(status) && !guards_root)) {
      return format(
          "other users can write to '{}', and its entries get executed. Make it private "
          "(chmod go-w), or set HIPJIT_CACHE_SHARED=on to trust them",
          *folder);
    }
  }
  return {};
}

std::string DiskStore::path_of(const Digest& key) const {
  return m_root + "/" + to_hex(key).insert(2, "/");
}

bool DiskStore::make_folder_for(const std::string& path) {
  if (!m_problem.empty()) return false;
  if (!make_folders(fs::path(path).parent_path(), m_settings.shared ? 0777 : 0700)) {
    log::warn("cannot create the cache folder '{}': {}", m_root,
              std::generic_category().message(errno));
    return false;
  }
  if (!std::exchange(m_exists, true)) m_problem = find_problem();
  return m_problem.empty();
}

std::shared_ptr<const Entry> DiskStore::get(const Digest& key) {
  if (!m_problem.empty() || !m_exists) return nullptr;
  const std::string path = path_of(key);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return nullptr;
  auto entry = unseal(key, read_to_end(file.get(), k_largest_entry).value_or(""));
  if (!entry) {
    log::warn("ignoring '{}', which is damaged or of another version", path);
    return nullptr;
  }
  if (std::time(nullptr) - status.st_mtime > k_touch_after_seconds) futimens(file.get(), nullptr);
  return std::make_shared<const Entry>(std::move(*entry));
}

void DiskStore::put(const Digest& key, const std::shared_ptr<const Entry>& entry) {
  const std::string path = path_of(key);
  if (entry->value.size() > std::min(m_settings.size_limit, k_largest_entry) / 2) return;
  if (!make_folder_for(path)) return;
  const std::string bytes = seal(key, *entry);
  try {
    write_file_atomically(path, bytes, m_settings.shared ? 0666 : 0600);
  } catch (const Error& error) {
    log::warn("{}", error.what());
    return;
  }
  account_for(bytes.size());
}

void DiskStore::account_for(std::uint64_t bytes) {
  const std::string path = m_root + "/usage";
  const Descriptor tally(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!tally || !write_all(tally.get(), std::string(blocks_for(bytes), '\0'))) return;
  const auto blocks = static_cast<std::uint64_t>(lseek(tally.get(), 0, SEEK_END));
  // Trimming well below the limit spreads the cost of its scan over many writes.
  if (blocks * k_block > m_settings.size_limit) trim(m_settings.size_limit / 5 * 4);
}

DiskStore::Lookup DiskStore::get_or_claim(const Digest& key, const std::stop_token& stop) {
  if (auto entry = get_current(key)) return {std::move(entry)};
  const std::string lock_file = m_root + "/claims";
  if (!make_folder_for(lock_file)) return {};
  Claim claim(lock_file, key, stop);
  return {get_current(key), std::move(claim)};
}

DiskStore::Usage DiskStore::usage() const {
  return m_problem.empty() ? usage_of(list_files(m_root)) : Usage{};
}

DiskStore::Usage DiskStore::trim(std::uint64_t bytes) {
  if (!m_problem.empty()) return {};
  const std::string tally = m_root + "/usage";
  const auto tally_length = [&] { return stamp_of(tally).value_or(Stamp{}).size; };
  const std::uint64_t length_before = tally_length();

  std::vector<StoredFile> files = list_files(m_root);
  Usage usage = usage_of(files);
  std::ranges::sort(files, {}, [](const StoredFile& file) {
    return std::pair(file.used.tv_sec, file.used.tv_nsec);
  });
  // Removing a file that someone is still writing costs only that entry.
  for (const StoredFile& file : files) {
    const bool abandoned = !file.is_entry && (bytes == 0 || std::time(nullptr) - file.used.tv_sec >
                                                                k_abandoned_after_seconds);
    if (!abandoned && usage.bytes <= bytes) continue;
    if (unlink(file.path.c_str()) != 0 && errno != ENOENT) continue;
    usage.bytes -= file.bytes;
    usage.entries -= file.is_entry ? 1 : 0;
  }

  const std::uint64_t written_meanwhile = std::max(tally_length(), length_before) - length_before;
  if (!resize_file(tally, usage.bytes / k_block + written_meanwhile))
    log::debug("cannot update '{}'", tally);
  return usage;
}

}  // namespace hipjit
