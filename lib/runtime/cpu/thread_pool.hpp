// The threads that CPU devices share. They start when first needed, also in a forked child, and
// are never joined, so work can be given to them during exit.
#pragma once

#include <cstdint>

namespace hipjit::cpu {

/// The pool's threads, with the caller.
unsigned pool_size();

using RangeFunction = void (*)(void* context, std::uint64_t first, std::uint64_t count) noexcept;

/// Covers [0, count) with calls of `run`, on the pool and the calling thread. Each thread has a
/// contiguous share, which it takes in order before it helps the others. So an item that waits for
/// an earlier one, or for one that has begun, is never stuck. Callers take turns.
void parallel_ranges(std::uint64_t count, RangeFunction run, void* context);

template <class Run>
void parallel_ranges(std::uint64_t count, Run run) {
  if (count == 1) return run(0, 1);
  parallel_ranges(
      count,
      [](void* context, std::uint64_t first, std::uint64_t size) noexcept {
        (*static_cast<Run*>(context))(first, size);
      },
      &run);
}

}  // namespace hipjit::cpu
