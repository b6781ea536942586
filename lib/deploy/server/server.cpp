#include "deploy/server/server.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <thread>

#include "compile/embedded.hpp"
#include "compile/keys.hpp"
#include "support/log.hpp"
#include "support/serialize.hpp"
#include "worker/channel.hpp"

namespace hipjit {
namespace {

constexpr std::chrono::seconds k_client_timeout{30};

/// False if the client has gone first.
bool wait_until_readable(int event, int client) {
  for (;;) {
    std::array<pollfd, 2> watched{{{event, POLLIN}, {client, POLLRDHUP}}};
    poll(watched.data(), watched.size(), k_server_heartbeat / std::chrono::milliseconds(1));
    if (watched[0].revents != 0) return true;
    if (watched[1].revents != 0 || !send_message(client, "")) return false;
  }
}

}  // namespace

/// A compile under way. It goes on for as long as any caller waits for it.
struct Server::SharedCompile {
  Descriptor ended{eventfd(0, EFD_CLOEXEC)};
  std::stop_source stop;
  int waiters = 0;
  std::optional<Reply> reply;
};

void Server::run(SharedCompile& work, Job job, const Digest& key) {
  const bool is_cached = job.cache.enabled;
  std::optional<Reply> reply;
  try {
    job.keeps_warm = true;
    reply = m_pool.run(std::move(job), work.stop.get_token());
    ++compiles;
    if (is_cached && reply->cacheable)
      m_results.put(key, std::make_shared<const Entry>(Entry{{}, encode(*reply)}));
  } catch (const std::exception& error) {
    log::info("{}", error.what());
  }
  const std::lock_guard lock(m_mutex);
  work.reply = std::move(reply);
  if (const auto found = m_under_way.find(key);
      found != m_under_way.end() && found->second.get() == &work)
    m_under_way.erase(found);
  eventfd_write(work.ended.get(), 1);
}

// The callers check a shared reply's dependencies, since only they see their own files.
std::optional<Served> Server::compile(Job job, bool may_share, int client) {
  const Digest key = digest_of(encode(cache_key(job), job.environment, job.limits));
  std::unique_lock lock(m_mutex);
  if (const auto known = may_share && job.cache.enabled ? m_results.get(key) : nullptr)
    return Served{decode<Reply>(known->value), true};
  const auto under_way = m_under_way.find(key);
  const bool joins =
      may_share && under_way != m_under_way.end() && !under_way->second->stop.stop_requested();
  const auto work = joins ? under_way->second : std::make_shared<SharedCompile>();
  if (!joins) {
    if (!work->ended) fail_with_errno("cannot create an event");
    std::thread([this, work, key](Job own) { run(*work, std::move(own), key); }, std::move(job))
        .detach();
    m_under_way[key] = work;
  }
  ++work->waiters;
  lock.unlock();
  const bool has_ended = wait_until_readable(work->ended.get(), client);
  lock.lock();
  if (--work->waiters == 0 && !has_ended) work->stop.request_stop();
  if (!has_ended || !work->reply) return std::nullopt;
  return Served{*work->reply, joins};
}

void Server::serve(const Descriptor& client) {
  const int socket = client.get();
  if (!peer_is_this_user(socket)) return log::warn("refusing another user");
  set_timeout(socket, k_client_timeout);
  const Received message = receive_message(socket);
  if (!message.is_message) return;
  const auto call = decode<ServerCall>(message.bytes);
  if (call.build != build_identity())
    return log::warn("refusing a client of another build of hipjit");

  if (call.verb == Verb::get) {
    const auto entry = m_toolchains.get(decode<Digest>(call.argument));
    send_message(socket, encode(entry ? std::optional(*entry) : std::nullopt));
  } else if (call.verb == Verb::put) {
    auto [key, entry] = decode<KeyedEntry>(call.argument);
    m_toolchains.put(key, std::make_shared<const Entry>(std::move(entry)));
    send_message(socket, encode(true));
  } else {
    const auto job = decode<Job>(call.argument);
    const auto served = compile(job, call.verb == Verb::compile, socket);
    if (!served) return;
    if (served->was_shared) ++shared;
    log::info("{} '{}' for {}", served->was_shared ? "shared" : "compiled", job.request.name,
              job.request.target);
    send_message(socket, encode(*served));
  }
}

Reply Server::warm_up(Job job) {
  job.keeps_warm = true;
  return m_pool.run(std::move(job), {});
}

}  // namespace hipjit
