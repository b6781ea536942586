#pragma once

#include "support/digest.hpp"
#include "support/serialize.hpp"

namespace hipjit {

/// How a file that users keep begins: its name, a zero byte and a 16-bit version.
struct FileFormat {
  std::string_view name;
  std::uint16_t version;

  std::string name_in_file() const { return format("hipjit-{}", name) + '\0'; }
  std::string magic() const { return name_in_file() + encode(version); }

  /// What follows the magic. Throws for another format or version.
  std::string_view after_magic(std::string_view bytes) const {
    const std::string expected = magic();
    const size_t name_size = expected.size() - sizeof version;
    if (bytes.empty()) fail(ErrorKind::invalid_argument, "it is empty");
    if (bytes.size() < expected.size() || !expected.starts_with(bytes.substr(0, name_size)))
      fail(ErrorKind::invalid_argument, "it is not a hipjit {}", name);
    if (!bytes.starts_with(expected)) {
      fail(ErrorKind::invalid_argument,
           "its format is version {}, but this hipjit reads version {}",
           decode<std::uint16_t>(bytes.substr(name_size, sizeof version)), version);
    }
    return bytes.substr(expected.size());
  }

  /// The magic, the SHA-256 of `body`, and `body`.
  std::string seal(std::string_view body) const {
    return (magic() + encode(digest_of(body))).append(body);
  }

  std::string_view unseal(std::string_view bytes) const {
    const std::string_view rest = after_magic(bytes);
    if (rest.size() < sizeof(Digest) ||
        Decoder(rest).next<Digest>() != digest_of(rest.substr(sizeof(Digest))))
      fail(ErrorKind::invalid_argument, "it is damaged: a checksum does not match");
    return rest.substr(sizeof(Digest));
  }
};

}  // namespace hipjit
