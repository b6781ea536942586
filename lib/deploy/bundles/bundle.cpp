#include "deploy/bundles/bundle.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <mutex>

#include "code_object/elf.hpp"
#include "deploy/file_format.hpp"
#include "support/os/file.hpp"
#include "support/per_process.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_first_format{"bundle", 1};
constexpr FileFormat k_format{"bundle", 2};
constexpr std::uint64_t k_extent_size = 48;
constexpr std::uint64_t k_table_offset = 16 + sizeof(Digest) + 16 + k_extent_size;
constexpr std::uint64_t k_keys_per_bucket = 4;

std::uint64_t bucket_of(const Digest& key, std::uint64_t buckets) {
  std::uint64_t number = 0;
  std::memcpy(&number, key.data(), sizeof number);
  return number % buckets;
}

[[noreturn]] void fail_damaged(std::string_view how) {
  fail(ErrorKind::invalid_argument, "it is damaged: {}", how);
}

Bundle::Header header_in(std::string_view start) {
  const FileFormat& version = start.starts_with(k_first_format.magic()) ? k_first_format : k_format;
  return decode<Bundle::Header>(version.unseal(start));
}

/// Not mapped: on a network file system, a file that is replaced would then raise SIGBUS.
class OpenFile {
 public:
  explicit OpenFile(const std::string& path) {
    const Descriptor opened(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!opened || fstat(opened.get(), &m_status) != 0) fail_with_errno("it cannot be opened");
    if (!S_ISREG(m_status.st_mode)) fail(ErrorKind::system, "it is not a file");
    m_file = duplicate_high(opened.get());
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  // The host may have closed the descriptor, and its number may now be another file's.
  ~OpenFile() {
    if (!status_if_ours()) m_file.release();
  }

  std::uint64_t size() const { return m_status.st_size; }

  bool is_unchanged() const {
    const auto now = status_if_ours();
    return now && now->st_nlink == m_status.st_nlink && now->st_size == m_status.st_size &&
           now->st_ctim.tv_sec == m_status.st_ctim.tv_sec &&
           now->st_ctim.tv_nsec == m_status.st_ctim.tv_nsec;
  }

  std::string read(std::uint64_t offset, std::uint64_t size) const {
    std::string bytes(size, '\0');
    const ssize_t count = TEMP_FAILURE_RETRY(pread(m_file.get(), bytes.data(), size, offset));
    if (count != static_cast<ssize_t>(size)) fail_damaged("a part cannot be read");
    return bytes;
  }

 private:
  std::optional<struct stat> status_if_ours() const {
    struct stat now{};
    const bool is_ours = fstat(m_file.get(), &now) == 0 && now.st_dev == m_status.st_dev &&
                         now.st_ino == m_status.st_ino;
    return is_ours ? std::optional(now) : std::nullopt;
  }

  Descriptor m_file;
  struct stat m_status{};
};

}  // namespace

std::string write_bundle(const BundleInfo& info, const std::map<Digest, std::string>& values) {
  std::vector<std::vector<Bundle::Slot>> buckets(values.size() / k_keys_per_bucket + 1);
  std::string file(k_table_offset + buckets.size() * k_extent_size, '\0');
  const auto add = [&](const std::string& bytes) {
    const Bundle::Extent extent{file.size(), bytes.size(), digest_of(bytes)};
    file += bytes;
    return extent;
  };
  const Bundle::Extent info_extent = add(encode(info));
  for (const auto& [key, value] : values)
    buckets[bucket_of(key, buckets.size())].push_back({key, add(value)});
  std::string table;
  for (const auto& slots : buckets) table += encode(add(encode(slots)));
  const std::string start =
      k_format.seal(encode(Bundle::Header{file.size(), buckets.size(), info_extent})) + table;
  return file.replace(0, start.size(), start);
}

Bundle::Bundle(Reader reader, std::uint64_t size) : m_reader(std::move(reader)), m_size(size) {
  const std::string start = read(0, std::min(size, k_table_offset));
  m_is_version_1 = start.starts_with(k_first_format.magic());
  m_header = header_in(start);
  if (m_header.file_size != size)
    fail_damaged(format("it has {} bytes instead of {}", size, m_header.file_size));
  if (m_header.buckets == 0 || m_header.buckets > size / k_extent_size)
    fail_damaged("its table has an impossible size");
  const std::string info = read(m_header.info);
  m_info = decode<BundleInfo>(m_is_version_1 ? info + encode(Strings()) : info);
  if (m_is_version_1) m_info.application_salts = {m_info.kernels};
}

std::vector<Bundle> Bundle::all_in(std::string_view bytes) {
  const std::string name = k_format.name_in_file();
  if (bytes.starts_with(name)) return {in_memory(bytes)};
  std::vector<Bundle> found;
  if (!ElfFile::has_magic(bytes)) return found;
  for (size_t at = 0; (at = bytes.find(name, at)) != std::string_view::npos;) {
    std::uint64_t size = 0;
    try {
      size = header_in(bytes.substr(at, k_table_offset)).file_size;
    } catch (const Error&) {
      ++at;  // Only the name, which any program may spell.
      continue;
    }
    found.push_back(in_memory(bytes.substr(at, size)));
    at += size;
  }
  return found;
}

Bundle Bundle::in_memory(std::string_view bytes) {
  return {[bytes](std::uint64_t offset, std::uint64_t size) {
            return std::string(bytes.substr(offset, size));
          },
          bytes.size()};
}

Bundle Bundle::open(const std::string& path) {
  struct Known {
    std::mutex mutex;
    std::map<std::string, std::pair<std::shared_ptr<OpenFile>, Bundle>> by_path;
  };
  auto& known = per_process<Known>();
  const std::lock_guard lock(known.mutex);
  if (const auto found = known.by_path.find(path); found != known.by_path.end()) {
    if (found->second.first->is_unchanged()) return found->second.second;
    known.by_path.erase(found);
  }
  const auto file = std::make_shared<OpenFile>(path);
  Bundle bundle(
      [file](std::uint64_t offset, std::uint64_t size) { return file->read(offset, size); },
      file->size());
  known.by_path.try_emplace(path, file, bundle);
  return bundle;
}

std::string Bundle::read(std::uint64_t offset, std::uint64_t size) const {
  if (offset > m_size || size > m_size - offset) fail_damaged("a part lies beyond its end");
  return m_reader(offset, size);
}

std::string Bundle::read(const Extent& extent) const {
  std::string bytes = read(extent.offset, extent.size);
  if (digest_of(bytes) != extent.digest) fail_damaged("a checksum does not match");
  return bytes;
}

std::vector<Bundle::Slot> Bundle::bucket(std::uint64_t index) const {
  const auto extent = decode<Extent>(read(k_table_offset + index * k_extent_size, k_extent_size));
  return decode<std::vector<Slot>>(read(extent));
}

std::optional<std::string> Bundle::find(const Digest& key) const {
  for (const Slot& slot : bucket(bucket_of(key, m_header.buckets))) {
    if (slot.key == key) return read(slot.value);
  }
  return std::nullopt;
}

void Bundle::for_each(const std::function<void(const Digest&, const std::string&)>& visit) const {
  for (std::uint64_t index = 0; index < m_header.buckets; ++index) {
    for (const Slot& slot : bucket(index)) visit(slot.key, read(slot.value));
  }
}

}  // namespace hipjit
