#include "support/digest.hpp"

// The EVP interface spends about a millisecond loading providers, more than a whole cache hit.
#define OPENSSL_API_COMPAT 10100
#include <openssl/sha.h>

#include "support/format.hpp"

namespace hipjit {

Digest digest_of(std::string_view bytes) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  Digest digest;
  SHA256_Final(digest.data(), &context);
  return digest;
}

std::string to_hex(const Digest& digest) {
  std::string hex;
  for (const unsigned byte : digest) hex += text("{:02x}", byte);
  return hex;
}

}  // namespace hipjit
