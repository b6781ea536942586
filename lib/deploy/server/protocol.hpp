// Between a process and the node's server: one Call on each connection, sent as in channel.hpp.
// The server sends an empty message each second while it works, and then the answer. It hangs up
// on a call that it cannot serve, and the caller then does the work itself.
#pragma once

#include <chrono>

#include "cache/entry.hpp"
#include "compile/job.hpp"
#include "support/os/file.hpp"

namespace hipjit {

constexpr std::chrono::seconds k_server_heartbeat{1};

enum class Verb : std::uint8_t {
  get,            ///< A key, answered with an optional Entry.
  put,            ///< A KeyedEntry, answered with true.
  compile,        ///< A Job, answered with a Served.
  compile_alone,  ///< The same, but shared with no earlier call.
};

struct ServerCall {
  std::string build;  ///< The other fields mean the same only to the same build.
  Verb verb = Verb::get;
  std::string argument;

  static auto fields(auto& self) { return std::tie(self.build, self.verb, self.argument); }
};

struct KeyedEntry {
  Digest key{};
  Entry entry;

  static auto fields(auto& self) { return std::tie(self.key, self.entry); }
};

struct Served {
  Reply reply;
  bool was_shared = false;  ///< It was compiled for another caller.

  static auto fields(auto& self) { return std::tie(self.reply, self.was_shared); }
};

/// Calls bind() or connect() with a path of any length. False with errno set on failure.
bool bind_to(int socket, const std::string& path);
bool connect_to(int socket, const std::string& path);

/// Makes each send, receive and connect give up after this long.
void set_timeout(int socket, std::chrono::seconds timeout);

bool peer_is_this_user(int socket);

}  // namespace hipjit
