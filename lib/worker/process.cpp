#include "worker/process.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compile/embedded.hpp"
#include "support/os/process.hpp"
#include "support/serialize.hpp"
#include "worker/programs.hpp"
#include "worker/protocol.hpp"

namespace hipjit {
namespace {

std::pair<dev_t, ino_t> identity_of(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return {status.st_dev, status.st_ino};
}

std::string handshake() {
  Handshake message{getpid(), build_identity(), process_cores()};
  for (const EmbeddedFile& file : embedded_headers().files) {
    message.builtin_headers.push_back({file.name, file.contents});
  }
  return encode(message);
}

}  // namespace

WorkerProcess::WorkerProcess(const Descriptor& resident_library, const Strings& environment) {
  const Descriptor image = open_worker_program();

  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    fail_with_errno("cannot create a socket for a compile worker");
  }
  {
    const Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    // A host that has closed its standard streams may still write to their numbers.
    m_socket = duplicate_high(ours.get());
    m_socket_identity = identity_of(m_socket.get());
    // The program forks at once, and this first process exits.
    wait_for(spawn({{image.path(), "hipjit-worker"},
                    environment,
                    {{theirs.get(), STDERR_FILENO},
                     {resident_library.get(), k_resident_library_descriptor}}}));
  }
  send_message(m_socket.get(), handshake());
}

WorkerProcess::~WorkerProcess() {
  if (owns_socket()) {
    shutdown(m_socket.get(), SHUT_RDWR);  // A forked child may hold a copy of the descriptor.
  } else {
    m_socket.release();
  }
}

bool WorkerProcess::owns_socket() const { return identity_of(m_socket.get()) == m_socket_identity; }

Received WorkerProcess::exchange(std::string_view job, const std::stop_token& stop) {
  if (!owns_socket()) return {};
  const std::stop_callback on_stop(stop, [this] { shutdown(m_socket.get(), SHUT_RDWR); });
  send_message(m_socket.get(), job);
  return receive_message(m_socket.get());
}

}  // namespace hipjit
