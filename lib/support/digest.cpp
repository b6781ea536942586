#include "support/digest.hpp"

// The EVP interface spends about a millisecond loading providers, more than a whole cache hit.
#define OPENSSL_API_COMPAT 10100
#include <openssl/sha.h>

#include <fcntl.h>
#include <unistd.h>

#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit {

Digest digest_of(std::string_view bytes) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  Digest digest;
  SHA256_Final(digest.data(), &context);
  return digest;
}

Digest digest_of_file(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  SHA256_CTX context;
  SHA256_Init(&context);
  std::string piece(1 << 16, '\0');
  for (ssize_t size = 0;
       (size = TEMP_FAILURE_RETRY(read(file.get(), piece.data(), piece.size()))) != 0;) {
    if (size < 0) fail_with_errno("cannot read '{}'", path);
    SHA256_Update(&context, piece.data(), size);
  }
  Digest digest;
  SHA256_Final(digest.data(), &context);
  return digest;
}

std::string to_hex(const Digest& digest) {
  std::string hex;
  for (const unsigned byte : digest) hex += format("{:02x}", byte);
  return hex;
}

}  // namespace hipjit
