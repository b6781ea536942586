// The contract between a kernel compiled for the CPU and lib/runtime/cpu, which both include it.
//
// Users keep compiled kernels in bundles and in their programs, so code that an earlier release
// compiled must go on running: only add to the end of these structures and enumerations.
#pragma once

namespace hipjit {
namespace cpu {

using Word = unsigned long long;

constexpr unsigned k_max_block_threads = 1024;

struct Coordinates {
  unsigned x, y, z;
};

/// Why a thread stops to let the others of its block run.
enum class Stop : unsigned char {
  shuffle,       ///< Gives the value of lane `source`.
  ballot,        ///< Gives the lanes whose value is not zero.
  match,         ///< Gives the lanes whose value equals this one's.
  wave_barrier,  ///< Gives nothing.
  barrier,       ///< Gives the number of threads whose value is not zero.
  yield,
  exit,
  trap,  ///< The value points at a Trap.
  enter,
  leave,
};

struct Trap {
  const char* assertion;  ///< Null if the kernel called abort() or the like.
  const char* file;
  unsigned line;
};

/// A stop's kind (bits 0-7), its thread's rank in the block (8-19) and its place in the source.
constexpr Word stop_code(Stop kind, unsigned rank, Word site) {
  return static_cast<Word>(kind) | rank << 8 | site << 20;
}

/// Suspends the calling thread. `lanes` are those it waits for; none means whichever are active.
using StopFunction = Word (*)(void* scheduler, Word code, Word lanes, Word value, unsigned source);

/// Consecutive blocks, and the part of each that an entry point is to run.
struct Work {
  const void* const* arguments;
  Coordinates grid_size, block_size;
  Coordinates block;  ///< The first one; the entry point keeps it current.
  Word block_count;
  Coordinates first_thread, end_thread;
  void* scheduler;
  StopFunction stop;
  unsigned* grid_barrier;  ///< The counter of a cooperative launch; otherwise null.
};

/// The module's variable `hipjit_storage`, which the loader fills in. `find(key)` gives the memory
/// that holds the module's thread-local variables on the calling thread.
struct Storage {
  void* (*find)(unsigned key);
  unsigned key;
};

using EntryPoint = void (*)(Work& work);

}  // namespace cpu
}  // namespace hipjit
