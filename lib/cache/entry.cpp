#include "cache/entry.hpp"

#include "support/serialize.hpp"

namespace hipjit {
namespace {

constexpr std::string_view k_magic{"hipjit\0\1", 8};
constexpr size_t k_header_size = k_magic.size() + sizeof(Digest);

}  // namespace

std::string seal(const Digest& key, const Entry& entry) {
  const std::string body = encode(key, entry);
  return std::string(k_magic) + encode(digest_of(body)) + body;
}

std::optional<Entry> unseal(const Digest& key, std::string_view bytes) {
  if (bytes.size() < k_header_size || !bytes.starts_with(k_magic)) return std::nullopt;
  try {
    Decoder decoder(bytes.substr(k_magic.size()));
    if (decoder.next<Digest>() != digest_of(bytes.substr(k_header_size))) return std::nullopt;
    if (decoder.next<Digest>() != key) return std::nullopt;
    return decoder.next<Entry>();
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace hipjit
