#include "deploy/server/client.hpp"

#include <sys/socket.h>

#include <atomic>

#include "compile/embedded.hpp"
#include "support/cancellation.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"
#include "support/serialize.hpp"
#include "worker/channel.hpp"

namespace hipjit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto k_longest_silence = 4 * k_server_heartbeat;
constexpr std::chrono::minutes k_rest_after_silence{1};

std::atomic<Clock::time_point> resting_until;

std::optional<std::string> exchange(const std::string& path, const std::string& call,
                                    const std::stop_token& stop) {
  const Descriptor server(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  set_timeout(server.get(), k_longest_silence);
  if (!connect_to(server.get(), path)) return std::nullopt;
  // Its answers get executed.
  if (!peer_is_this_user(server.get())) {
    log::warn("the server at '{}' is another user's", path);
    return std::nullopt;
  }
  const std::stop_callback on_stop(stop, [&] { shutdown(server.get(), SHUT_RDWR); });
  if (!send_message(server.get(), call)) return std::nullopt;
  for (;;) {
    errno = 0;
    Received answer = receive_message(server.get());
    if (!answer.is_message) return std::nullopt;
    if (!answer.bytes.empty()) return std::move(answer.bytes);
  }
}

template <class Answer, class Argument>
std::optional<Answer> ask(Verb verb, const Argument& argument, const std::stop_token& stop = {}) {
  const auto path = environment("HIPJIT_SERVER");
  if (!path || Clock::now() < resting_until.load()) return std::nullopt;
  const auto answer =
      exchange(*path, encode(ServerCall{build_identity(), verb, encode(argument)}), stop);
  if (!answer && errno == EAGAIN) resting_until = Clock::now() + k_rest_after_silence;
  throw_if_cancelled(stop);
  try {
    if (answer) return decode<Answer>(*answer);
  } catch (const Error& error) {
    log::warn("the server's answer is malformed: {}", error.what());
  }
  log::info("going on without the server at '{}'", *path);
  return std::nullopt;
}

}  // namespace

bool server_answers() { return ask<std::optional<Entry>>(Verb::get, Digest{}).has_value(); }

std::optional<Served> compile_on_server(const Job& job, const std::stop_token& stop) {
  for (const Verb verb : {Verb::compile, Verb::compile_alone}) {
    auto served = ask<Served>(verb, job, stop);
    if (!served) break;
    // A header may have changed since another caller asked, or the server may see other files.
    const Reply& reply = served->reply;
    const bool is_reusable = reply.cacheable || !reply.artifact.succeeded;
    if ((is_reusable || !served->was_shared) && first_broken(reply.dependencies) == nullptr)
      return served;
    if (!served->was_shared) break;
  }
  return std::nullopt;
}

std::shared_ptr<const Entry> ServerStore::get(const Digest& key) {
  auto entry = ask<std::optional<Entry>>(Verb::get, key).value_or(std::nullopt);
  return entry ? std::make_shared<const Entry>(std::move(*entry)) : nullptr;
}

void ServerStore::put(const Digest& key, const std::shared_ptr<const Entry>& entry) {
  ask<bool>(Verb::put, KeyedEntry{key, *entry});
}

}  // namespace hipjit
