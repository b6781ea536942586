// Messages over a stream socket: 8 bytes of magic, a 64-bit length, the message. Anything else on
// the socket is the peer's last words: a worker's standard error starts out there, and a dying one
// writes its log there.
#pragma once

#include <string>
#include <string_view>

namespace hipjit {

/// False if the peer has gone. Raises no SIGPIPE.
bool send_message(int socket, std::string_view message);

struct Received {
  bool is_message = false;
  std::string bytes;  ///< The message, or else the last words, which may be empty.
};

Received receive_message(int socket);

}  // namespace hipjit
