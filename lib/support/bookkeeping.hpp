#pragma once

#include <pthread.h>

#include <mutex>

namespace hipjit {

/// Guards the small tables of memory that a forked child inherits; fork() waits until it is free.
inline std::mutex& bookkeeping_mutex() {
  static std::mutex mutex;
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
  return mutex;
}

}  // namespace hipjit
