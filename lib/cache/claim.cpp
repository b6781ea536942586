#include "cache/claim.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "support/cancellation.hpp"
#include "support/per_process.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

using namespace std::chrono_literals;

constexpr auto k_longest_wait = 120s;

// The locks are the process's own, since a forked child must not inherit them. Closing any
// descriptor of the file drops them all, so the threads share one.
std::shared_ptr<const Descriptor> open_once(const std::string& path) {
  struct OpenFiles {
    std::mutex mutex;
    std::map<std::string, std::weak_ptr<const Descriptor>> by_path;
  };
  auto& files = per_process<OpenFiles>();
  const std::lock_guard lock(files.mutex);
  if (auto file = files.by_path[path].lock()) return file;
  Descriptor opened(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
  if (!opened) return nullptr;
  auto file = std::make_shared<const Descriptor>(std::move(opened));
  files.by_path[path] = file;
  return file;
}

// Some lock servers take only 31 bits. Keys that collide merely wait for each other.
off_t byte_for(const Digest& key) { return Decoder(encode(key)).next<std::uint32_t>() & INT32_MAX; }

}  // namespace

Claim::Claim(const std::string& lock_file, const Digest& key, const std::stop_token& stop)
    : m_file(open_once(lock_file)), m_byte(byte_for(key)) {
  const auto start = std::chrono::steady_clock::now();
  while (m_file && !set_lock(F_WRLCK) && (errno == EAGAIN || errno == EACCES)) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > k_longest_wait) return;
    throw_if_cancelled(stop);
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 8, 1ms, 250ms));
  }
}

Claim::~Claim() {
  if (m_file) set_lock(F_UNLCK);
}

bool Claim::set_lock(short type) const {
  struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = m_byte, .l_len = 1};
  return fcntl(m_file->get(), F_SETLK, &range) == 0;
}

}  // namespace hipjit
