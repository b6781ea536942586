// A bundle file: many values in one read-only file, of which one is fetched with four small reads.
//
//   magic     "hipjit-bundle\0" and a 16-bit version, 2
//   checksum  SHA-256 of the header
//   header    the file's size, the number of buckets, the Extent of the BundleInfo
//   table     an Extent for each bucket; a key's bucket is its first 8 bytes modulo their number
//   the rest  values, the BundleInfo, and buckets, which list keys with their values' Extents
//
// An Extent is an offset, a size and the SHA-256 of those bytes. All is encoded as in
// serialize.hpp. Version 1 differs only in its BundleInfo, which ends with the targets. What the
// keys and values are is in bundle_keys.hpp.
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
  std::string
      kernels;  ///< The digest of that hipjit's own kernels: the salt of the algorithms' keys.
  Strings targets;
  /// The salts of the keys of the application's own code. A new bundle's is empty. Version 1 used
  /// `kernels`, and a renewed bundle cannot compute those keys again, so it keeps that salt too.
  Strings application_salts;

  static auto fields(auto& self) {
    return std::tie(self.made_by, self.kernels, self.targets, self.application_salts);
  }
};

std::string write_bundle(const BundleInfo& info, const std::map<Digest, std::string>& values);

/// Each member throws if what it reads is damaged or of another version.
class Bundle {
 public:
  /// `bytes` must outlive the result.
  static Bundle in_memory(std::string_view bytes);

  /// The file stays open until it changes, which spares a shared file system an open for each hit.
  static Bundle open(const std::string& path);

  /// The bundle that `bytes` are, or those that are embedded in them if they are a program or
  /// library. Empty if they are neither. `bytes` must outlive the result.
  static std::vector<Bundle> all_in(std::string_view bytes);

  /// Whether it is of the format that holds no calls of algorithms.
  bool is_version_1() const { return m_is_version_1; }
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
  bool m_is_version_1 = false;
  Header m_header;
  BundleInfo m_info;
};

struct EmbeddedBundle {
  std::string file;  ///< The program or library that holds it.
  std::string_view bytes;
};

/// The bundles that HIPJIT_EMBED_BUNDLE has put in the program and its loaded libraries.
std::vector<EmbeddedBundle> embedded_bundles();

}  // namespace hipjit
