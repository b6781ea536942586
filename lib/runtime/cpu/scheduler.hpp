// Runs blocks on the calling thread.
//
// A block starts as a plain loop over its threads. When one of them stops, at a barrier say, the
// later ones become fibers, and each stop then resumes whichever thread can go on. A block that can
// never finish is an error, not a hang. Each host thread has its own scheduler, so nothing is
// locked.
#pragma once

#include <array>
#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <string>

#include "runtime/cpu/block_storage.hpp"
#include "runtime/cpu/context_switch.hpp"
#include "runtime/cpu/stacks.hpp"
#include "runtime/cpu/wave.hpp"

namespace hipjit::cpu {

/// What running a kernel takes, besides its launch.
struct Runnable {
  EntryPoint entry;
  unsigned wave_size;
  std::size_t frame_bytes;  ///< The most that its own calls put on a thread's stack.
  const StorageLayout& storage;
};

class Scheduler {
 public:
  /// The calling thread's.
  static Scheduler& current();

  /// Throws if a block traps or can never finish. Gives up on a waiting block once `abandoned` is
  /// set, since what it waits for may never come.
  void run(const Runnable& kernel, const Work& work, std::size_t shared_bytes,
           const std::atomic<bool>& abandoned);

  Resumption schedule(Word code, Word lanes, Word value, unsigned source, void* context);

  /// Has run() throw `error`.
  Resumption leave_with(std::exception_ptr error);

 private:
  static void run_blocks(Word self);
  static void run_thread(Word self);

  void begin_fibers(unsigned rank);
  Resumption resume_next();
  Resumption find_next();
  bool release_barrier();

  [[gnu::cold]] Resumption fail_at_barrier(unsigned rank);
  [[gnu::cold]] Resumption fail_at_exchange();
  [[gnu::cold]] Resumption fail_at_trap(const Trap& trap, unsigned rank);
  Resumption fail_launch(const std::string& cause);
  std::string describe(unsigned rank) const;
  Coordinates position_of(unsigned rank) const;

  EntryPoint m_entry = nullptr;
  std::size_t m_frame_bytes = 0;
  const Path* m_paths = nullptr;
  Work m_work{};
  const std::atomic<bool>* m_abandoned = nullptr;
  std::exception_ptr m_error;
  void* m_caller = nullptr;

  // Of the current block. Its first thread to stop keeps the stack of the loop over the blocks.
  Wave* m_wave = nullptr;  ///< The running thread's; null while the block has no fibers.
  unsigned m_wave_size = 0, m_wave_count = 0;
  unsigned m_loop_rank = 0, m_starting_rank = 0;
  std::optional<unsigned> m_first_at_barrier;
  Word m_barrier_votes = 0;
  unsigned m_spins = 0;
  std::array<Wave, k_max_block_threads / 32> m_waves;
  std::array<Lane, k_max_block_threads> m_lanes;

  BlockStorage m_storage;
  std::unique_ptr<Stacks> m_loop_stack;
  std::unique_ptr<Stacks> m_fiber_stacks;
};

}  // namespace hipjit::cpu
