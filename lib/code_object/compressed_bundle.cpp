// A compressed offload bundle, as LLVM's OffloadBundle.h describes it:
//
//   magic       "CCOB"
//   version     16 bits: 1, 2 or 3
//   method      16 bits: 0 for zlib, 1 for zstd
//   total size  of the header and the data; absent in version 1
//   size        of the bundle when uncompressed. Both sizes have 32 bits, or 64 from version 3 on.
//   hash        64 bits of its MD5 digest, which LLVM does not check either
//   data
#include <zlib.h>
#include <zstd.h>

#include "code_object/offload_bundle.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

constexpr std::uint64_t k_most_bytes = std::uint64_t{256} << 20;  // As for a request's inputs.
constexpr std::uint16_t k_zlib = 0;
constexpr std::uint16_t k_zstd = 1;

}  // namespace

std::string decompress_bundle(std::string_view compressed) {
  Decoder header(compressed);
  header.take(k_compressed_bundle_magic.size());
  const auto version = header.next<std::uint16_t>();
  const auto method = header.next<std::uint16_t>();
  if (version < 1 || version > 3 || (method != k_zlib && method != k_zstd)) {
    fail(ErrorKind::invalid_argument,
         "the compressed offload bundle has the unknown version {} or method {}", version, method);
  }
  const auto next_size = [&]() -> std::uint64_t {
    return version < 3 ? header.next<std::uint32_t>() : header.next<std::uint64_t>();
  };
  const std::uint64_t total_size = version == 1 ? compressed.size() : next_size();
  const std::uint64_t size = next_size();
  header.next<std::uint64_t>();
  if (size > k_most_bytes) {
    fail(ErrorKind::invalid_argument,
         "the compressed offload bundle holds {} bytes, and the limit is {}", size, k_most_bytes);
  }
  constexpr std::uint64_t k_header_sizes[] = {20, 24, 32};
  const std::string_view data = header.take(total_size - k_header_sizes[version - 1]);

  std::string bundle(size, '\0');
  uLongf written = size;
  if (method == k_zstd) {
    written = ZSTD_decompress(bundle.data(), size, data.data(), data.size());
  } else if (uncompress(reinterpret_cast<Bytef*>(bundle.data()), &written,
                        reinterpret_cast<const Bytef*>(data.data()), data.size()) != Z_OK) {
    written = 0;
  }
  if (written != size)
    fail(ErrorKind::invalid_argument, "the compressed offload bundle is damaged");
  return bundle;
}

}  // namespace hipjit
