#pragma once

#include <pthread.h>

#include <atomic>

namespace hipjit {

/// This process's one `State`. It is never destroyed, so it outlives static destructors and threads
/// that run during exit(). A forked child gets a new one: its parent's may be locked by a thread
/// that the child does not have.
template <class State>
State& per_process() {
  static std::atomic<State*> current;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { current = nullptr; });
  State* state = current.load();
  if (state != nullptr) return *state;
  auto* created = new State;
  if (current.compare_exchange_strong(state, created)) return *created;
  delete created;
  return *state;
}

}  // namespace hipjit
