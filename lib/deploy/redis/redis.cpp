// hiredis connects, formats commands and parses answers. The reads and writes are ours: its own
// time out one by one, so a trickle would never end, and they raise SIGPIPE in the host.
#include "deploy/redis/redis.hpp"

#include <fcntl.h>
#include <hiredis/hiredis.h>
#include <poll.h>
#include <sys/socket.h>

#include <future>
#include <thread>

#include "support/error.hpp"
#include "support/text.hpp"

namespace hipjit {
namespace {

using Clock = std::chrono::steady_clock;
using Context = std::shared_ptr<redisContext>;

constexpr size_t k_most_answer_bytes = size_t{512} << 20;

[[noreturn]] void fail_late() { fail(ErrorKind::system, "it did not answer in time"); }

std::int64_t milliseconds_until(Redis::Deadline deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  if (left <= 0) fail_late();
  return left;
}

Context connect_blocking(const RedisAddress& address, std::int64_t milliseconds) {
  const timeval timeout{milliseconds / 1000, milliseconds % 1000 * 1000};
  const char* host = address.host.c_str();
  return {address.port == 0 ? redisConnectUnixWithTimeout(host, timeout)
                            : redisConnectWithTimeout(host, address.port, timeout),
          redisFree};
}

// On a thread, since nothing else bounds the lookup of a name.
Context connect(const RedisAddress& address, Redis::Deadline deadline) {
  std::packaged_task<Context(const RedisAddress&, std::int64_t)> task(connect_blocking);
  auto connected = task.get_future();
  std::thread(std::move(task), address, milliseconds_until(deadline)).detach();
  if (connected.wait_until(deadline) != std::future_status::ready) fail_late();
  Context context = connected.get();
  if (!context || context->err != 0)
    fail(ErrorKind::system, "cannot connect: {}", context ? context->errstr : "out of memory");
  fcntl(context->fd, F_SETFD, FD_CLOEXEC);
  return context;
}

/// Repeats a non-blocking transfer until it moves some bytes.
size_t transfer(int socket, short event, Redis::Deadline deadline, const auto& attempt) {
  for (;;) {
    const auto left = milliseconds_until(deadline);
    const ssize_t count = attempt();
    if (count > 0) return count;
    if (count == 0) fail(ErrorKind::system, "it closed the connection");
    if (errno != EAGAIN && errno != EINTR) fail_with_errno("the connection failed");
    pollfd ready{socket, event};
    poll(&ready, 1, static_cast<int>(left));
  }
}

void send_command(int socket, std::initializer_list<std::string_view> command,
                  Redis::Deadline deadline) {
  std::vector<const char*> words;
  std::vector<size_t> sizes;
  for (const std::string_view word : command) {
    words.push_back(word.data());
    sizes.push_back(word.size());
  }
  char* bytes = nullptr;
  const auto size =
      redisFormatCommandArgv(&bytes, static_cast<int>(words.size()), words.data(), sizes.data());
  if (size < 0) fail(ErrorKind::out_of_memory, "the command is too large");
  const std::unique_ptr<char, void (*)(char*)> owner(bytes, redisFreeCommand);
  for (std::string_view rest(bytes, size); !rest.empty();) {
    rest.remove_prefix(transfer(socket, POLLOUT, deadline, [&] {
      return send(socket, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    }));
  }
}

std::shared_ptr<redisReply> receive_answer(int socket, Redis::Deadline deadline) {
  const std::unique_ptr<redisReader, void (*)(redisReader*)> reader(redisReaderCreate(),
                                                                    redisReaderFree);
  std::string buffer(1 << 16, '\0');
  void* answer = nullptr;
  for (size_t total = 0; answer == nullptr;) {
    const size_t count = transfer(socket, POLLIN, deadline, [&] {
      return recv(socket, buffer.data(), buffer.size(), MSG_DONTWAIT);
    });
    // None of our commands gives an array, for which hiredis would allocate whatever it claims.
    const bool is_expected = total > 0 || contains("+-:$", buffer.substr(0, 1));
    total += count;
    if (!is_expected || total > k_most_answer_bytes || !reader ||
        redisReaderFeed(reader.get(), buffer.data(), count) != REDIS_OK ||
        redisReaderGetReply(reader.get(), &answer) != REDIS_OK) {
      fail(ErrorKind::system, "its answer is malformed");
    }
  }
  return {static_cast<redisReply*>(answer), freeReplyObject};
}

std::string kind_of_error(std::string_view message) {
  for (const char* kind : {"NOAUTH", "WRONGPASS", "NOPERM", "READONLY", "OOM", "WRONGTYPE",
                           "LOADING", "MOVED", "MISCONF", "DENIED"}) {
    if (message.starts_with(kind)) return kind;
  }
  return "ERR";
}

}  // namespace

void Redis::require_support() {}

Redis::Redis(const RedisAddress& address, Deadline deadline)
    : m_context(connect(address, deadline)) {
  const auto require = [&](std::initializer_list<std::string_view> command) {
    const Answer answer = call(command, deadline);
    if (!answer.error.empty())
      fail(ErrorKind::system, "it refused {} with {}", *command.begin(), answer.error);
  };
  if (!address.user.empty()) {
    require({"AUTH", address.user, address.password});
  } else if (!address.password.empty()) {
    require({"AUTH", address.password});
  }
  if (!address.database.empty()) require({"SELECT", address.database});
}

Redis::Answer Redis::call(std::initializer_list<std::string_view> command, Deadline deadline) {
  send_command(m_context->fd, command, deadline);
  const auto reply = receive_answer(m_context->fd, deadline);
  if (reply->type == REDIS_REPLY_NIL) return {};
  if (reply->type == REDIS_REPLY_INTEGER) return {std::to_string(reply->integer)};
  std::string bytes(reply->str, reply->len);
  if (reply->type == REDIS_REPLY_ERROR) return {std::nullopt, kind_of_error(bytes)};
  return {std::move(bytes)};
}

}  // namespace hipjit
