#include "deploy/server/client.hpp"

#include <sys/socket.h>

#include <atomic>

#include "compile/embedded.hpp"
#include "deploy/server/protocol.hpp"
#include "support/cancellation.hpp"
#include "support/log.hpp"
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
std::optional<Answer> ask(const Settings& settings, Verb verb, const Argument& argument,
                          const std::stop_token& stop = {}) {
  const auto path = settings.get("HIPJIT_SERVER");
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

bool server_answers(const Settings& settings) {
  return ask<std::optional<Entry>>(settings, Verb::get, Digest{}).has_value();
}

Compilation ServerSource::answer(Query& query, const Sources& later) {
  for (const Verb verb : {Verb::compile, Verb::compile_alone}) {
    auto served = ask<Served>(query.settings, verb, query.job, query.stop);
    if (!served) break;
    // A header may have changed since another caller asked, or the server may see other files.
    Reply& reply = served->reply;
    const bool is_reusable = reply.cacheable || !reply.artifact.succeeded;
    if ((is_reusable || !served->was_shared) && first_broken(reply.dependencies) == nullptr)
      return Compilation::of(std::move(reply),
                             served->was_shared ? Origin::server : Origin::engine);
    if (!served->was_shared) break;
  }
  return later.ask(query);
}

ProbeSharing sharing_through_server(const Settings& settings) {
  return [&settings](const Digest& key, const auto& probe) {
    auto known = ask<std::optional<Entry>>(settings, Verb::get, key).value_or(std::nullopt);
    if (known && first_broken(known->dependencies) == nullptr)
      return std::make_shared<const Entry>(std::move(*known));
    std::shared_ptr<const Entry> entry = probe();
    ask<bool>(settings, Verb::put, KeyedEntry{key, *entry});
    return entry;
  };
}

}  // namespace hipjit
