// The threads that CPU devices share. They start when first needed, also in a forked child, and
// are never joined, so work can be given to them during exit.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <functional>

namespace hipjit::cpu {

/// The pool's threads, with the caller.
unsigned pool_size();

using RangeFunction = void (*)(void* context, std::uint64_t first, std::uint64_t count) noexcept;

/// Covers [0, count) with calls of `run`, on the pool and the calling thread. Each thread has a
/// contiguous range, which it takes in order before it helps the others. So an item that waits for
/// an earlier one, or for one that has begun, is never stuck. Callers take turns.
void parallel_ranges(std::uint64_t count, RangeFunction run, void* context);

template <class Function>
void parallel_ranges(std::uint64_t count, Function run) {
  if (count == 1) return run(0, 1);
  parallel_ranges(
      count,
      [](void* context, std::uint64_t first, std::uint64_t size) noexcept {
        (*static_cast<Function*>(context))(first, size);
      },
      &run);
}

/// Calls `run`, which must not throw, for all of [0, count) at once, each on a new thread. If not
/// all of those can be started, it throws and has called none.
void on_own_threads(std::uint64_t count, const std::function<void(std::uint64_t)>& run);

/// For what a thread needs even in static destructors, when its thread_local objects are gone.
pthread_key_t new_thread_key(void (*destroy)(void*));

}  // namespace hipjit::cpu
