#include "deploy/server/protocol.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace hipjit {
namespace {

bool with_address(int (*call)(int, const sockaddr*, socklen_t), int socket, std::string path) {
  sockaddr_un address{AF_UNIX};
  Descriptor folder;
  if (const size_t slash = path.rfind('/');
      path.size() >= sizeof address.sun_path && slash != std::string::npos) {
    folder = Descriptor(open(path.substr(0, slash + 1).c_str(), O_PATH | O_CLOEXEC));
    if (!folder) return false;
    path = folder.path() + path.substr(slash);
  }
  if (path.size() >= sizeof address.sun_path) {
    errno = ENAMETOOLONG;
    return false;
  }
  path.copy(address.sun_path, path.size());
  return TEMP_FAILURE_RETRY(call(socket, reinterpret_cast<sockaddr*>(&address), sizeof address)) ==
         0;
}

}  // namespace

bool bind_to(int socket, const std::string& path) { return with_address(bind, socket, path); }
bool connect_to(int socket, const std::string& path) { return with_address(connect, socket, path); }

void set_timeout(int socket, std::chrono::seconds timeout) {
  const timeval limit{timeout.count(), 0};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(socket, SOL_SOCKET, option, &limit, sizeof limit);
}

bool peer_is_this_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

}  // namespace hipjit
