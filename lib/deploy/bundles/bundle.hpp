// A bundle: many values in one read-only file, of which one is fetched with four small reads.
//
//   magic     "hipjit-bundle\0" and a 16-bit version, 1
//   checksum  SHA-256 of the header
//   header    the file's size, the number of buckets, the Extent of the BundleInfo
//   table     an Extent for each bucket; a key's bucket is its first 8 bytes modulo their number
//   the rest  values, the BundleInfo, and buckets, which list keys with their values' Extents
//
// An Extent is an offset, a size and the SHA-256 of those bytes. All is encoded as in
// serialize.hpp.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <tuple>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace hipjit {

struct BundleInfo {
  std::string made_by;  ///< hipjit's version.
  std::string kernels;  ///< The digest of that hipjit's own kernels, which is part of every key.
  Strings targets;

  static auto fields(auto& self) { return std::tie(self.made_by, self.kernels, self.targets); }
};

std::string write_bundle(const BundleInfo& info, const std::map<Digest, std::string>& values);

/// Each member throws if what it reads is damaged or of another version.
class Bundle {
 public:
  /// `bytes` must outlive the result.
  static Bundle in_memory(std::string_view bytes);

  /// The file stays open until it changes, which spares a shared file system an open for each hit.
  static Bundle open(const std::string& path);

  const BundleInfo& info() const { return m_info; }
  std::optional<std::string> find(const Digest& key) const;

  /// Reads every byte that a lookup could.
  void for_each(const std::function<void(const Digest&, const std::string&)>& visit) const;

  struct Extent {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Digest digest{};

    static auto fields(auto& self) { return std::tie(self.offset, self.size, self.digest); }
  };
  struct Slot {
    Digest key{};
    Extent value;

    static auto fields(auto& self) { return std::tie(self.key, self.value); }
  };
  struct Header {
    std::uint64_t file_size = 0;
    std::uint64_t buckets = 0;
    Extent info;

    static auto fields(auto& self) { return std::tie(self.file_size, self.buckets, self.info); }
  };

 private:
  using Reader = std::function<std::string(std::uint64_t offset, std::uint64_t size)>;

  Bundle(Reader reader, std::uint64_t size);
  std::string read(std::uint64_t offset, std::uint64_t size) const;
  std::string read(const Extent& extent) const;
  std::vector<Slot> bucket(std::uint64_t index) const;

  Reader m_reader;
  std::uint64_t m_size;
  Header m_header;
  BundleInfo m_info;
};

/// The bundles that HIPJIT_EMBED_BUNDLE has put in the program and its loaded libraries.
std::vector<std::string_view> embedded_bundles();

}  // namespace hipjit
