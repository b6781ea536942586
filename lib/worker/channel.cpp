#include "worker/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

#include "support/serialize.hpp"

namespace hipjit {
namespace {

constexpr std::string_view k_magic{"\0hipjit\1", 8};
constexpr size_t k_most_last_words = 1 << 16;

// Appends up to `size` bytes, growing only as they arrive; false if the stream ends first.
bool receive_bytes(int socket, std::uint64_t size, std::string& bytes) {
  while (size > 0) {
    const size_t start = bytes.size();
    const size_t step = std::min<std::uint64_t>(size, std::max<size_t>(start, 1 << 20));
    bytes.resize(start + step);
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, &bytes[start], step, MSG_WAITALL));
    bytes.resize(start + std::max<ssize_t>(count, 0));
    if (count <= 0) return false;
    size -= count;
  }
  return true;
}

}  // namespace

bool send_message(int socket, std::string_view message) {
  const std::string frame = std::string(k_magic) + encode(message);
  for (std::string_view rest = frame; !rest.empty();) {
    const ssize_t count = TEMP_FAILURE_RETRY(send(socket, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (count < 0) return false;
    rest.remove_prefix(count);
  }
  return true;
}

Received receive_message(int socket) {
  std::string header;
  const bool whole = receive_bytes(socket, k_magic.size() + sizeof(std::uint64_t), header);
  if (!header.starts_with(k_magic)) {
    if (whole) receive_bytes(socket, k_most_last_words, header);
    return {false, std::move(header)};
  }
  Received received;
  received.is_message =
      whole &&
      receive_bytes(socket, decode<std::uint64_t>(header.substr(k_magic.size())), received.bytes);
  return received.is_message ? received : Received{};
}

}  // namespace hipjit
