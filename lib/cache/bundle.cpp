#include "cache/bundle.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "cache/file_format.hpp"
#include "support/file.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_format{"bundle", 1};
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
  m_header = decode<Header>(k_format.unseal(read(0, std::min(size, k_table_offset))));
  if (m_header.file_size != size)
    fail_damaged(text("it has {} bytes instead of {}", size, m_header.file_size));
  if (m_header.buckets == 0 || m_header.buckets > size / k_extent_size)
    fail_damaged("its table has an impossible size");
}

Bundle Bundle::in_memory(std::string_view bytes) {
  return {[bytes](std::uint64_t offset, std::uint64_t size) {
            return std::string(bytes.substr(offset, size));
          },
          bytes.size()};
}

// Not mapped: on a network file system, a file that is replaced would then raise SIGBUS.
Bundle Bundle::open(const std::string& path) {
  const auto file =
      std::make_shared<Descriptor>(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!*file || fstat(file->get(), &status) != 0) fail_with_errno("it cannot be opened");
  if (!S_ISREG(status.st_mode)) fail(ErrorKind::system, "it is not a file");
  return {[file](std::uint64_t offset, std::uint64_t size) {
            std::string bytes(size, '\0');
            const ssize_t count =
                TEMP_FAILURE_RETRY(pread(file->get(), bytes.data(), size, offset));
            if (count != static_cast<ssize_t>(size)) fail_damaged("a part cannot be read");
            return bytes;
          },
          static_cast<std::uint64_t>(status.st_size)};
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

BundleInfo Bundle::info() const { return decode<BundleInfo>(read(m_header.info)); }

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
