// Runs blocks on the calling thread, and their threads as fibers once one of them stops.
#pragma once

#include <array>
#include <atomic>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/cpu/context_switch.hpp"
#include "runtime/cpu/stacks.hpp"
#include "runtime/cpu/wave.hpp"

namespace hipjit::cpu {

constexpr unsigned k_max_block_threads = 1024;

/// What running a kernel takes, besides its launch.
struct Runnable {
  EntryPoint entry;
  unsigned wave_size;
  std::size_t storage_bytes;  ///< Of its module's thread-local variables: its shared memory.
};

class Scheduler {
 public:
  /// The calling thread's.
  static Scheduler& current();

  /// How a module finds the shared memory of the block that runs on its thread.
  static Storage storage();

  /// Throws if a block traps or can never finish. Gives up on a waiting block once `abandoned` is
  /// set, since what it waits for may never come.
  void run(const Runnable& kernel, const Work& work, const std::atomic<bool>& abandoned);

  Resumption schedule(Word code, Word lanes, Word value, unsigned source, void* context);

  /// Has run() throw `error`.
  Resumption leave_with(std::exception_ptr error);

 private:
  struct alignas(4096) Page {};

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

  std::vector<Page> m_storage;
  Stacks m_loop_stack{1, std::size_t{8} << 20};
  std::unique_ptr<Stacks> m_fiber_stacks;
};

}  // namespace hipjit::cpu
