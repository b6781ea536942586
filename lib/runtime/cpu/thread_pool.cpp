#include "runtime/cpu/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>
#include <vector>

#include "support/log.hpp"
#include "support/os/cores.hpp"
#include "support/os/environment.hpp"
#include "support/per_process.hpp"

namespace hipjit::cpu {
namespace {

// Waking a sleeping thread takes about as long as this, so it spins first.
constexpr std::chrono::microseconds k_spin_time{100};
// Taking over another thread's items moves their data too, which a short wait often spares.
constexpr std::chrono::microseconds k_patience{2};
constexpr std::uint64_t k_least_pieces_per_share = 16;

/// False if the time ends first.
template <class Condition>
bool spin_until(const Condition& is_done, std::chrono::microseconds time) {
  if (is_done()) return true;
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (!is_done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

/// Returns once `value` differs from `old`.
void await_change(const std::atomic<std::uint32_t>& value, std::uint32_t old) {
  if (!spin_until([&] { return value != old; }, k_spin_time)) value.wait(old);
}

/// On a busy machine Linux wakes a thread on its waker's core, and is slow to part the two.
void move_off_core(int core) {
  cpu_set_t allowed;
  if (core < 0 || sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return;
  cpu_set_t others = allowed;
  CPU_CLR(core, &others);
  if (sched_setaffinity(0, sizeof others, &others) == 0)
    sched_setaffinity(0, sizeof allowed, &allowed);
}

class ThreadPool {
 public:
  // 1. The caller describes the job and opens it, by making the epoch odd.
  // 2. A thread counts itself as helping, and only then checks that the job is still open.
  // 3. When no item is left to take, the caller closes the job and waits for those helping.
  // So the caller never waits for a thread that is slow to wake.
  void run(std::uint64_t count, RangeFunction function, void* context) {
    const std::lock_guard turn(m_turn);
    if (m_shares.empty()) start_threads();
    const auto start_of = [&](unsigned index) {
      return count / m_size * index + std::min<std::uint64_t>(index, count % m_size);
    };
    for (unsigned index = 0; index < m_size; ++index) {
      m_shares[index].next.store(start_of(index), std::memory_order_relaxed);
      m_shares[index].start = start_of(index);
      m_shares[index].end = start_of(index + 1);
    }
    m_callers_core.store(sched_getcpu(), std::memory_order_relaxed);
    m_function = function;
    m_context = context;
    m_least_piece = std::max<std::uint64_t>(1, count / m_size / k_least_pieces_per_share);
    ++m_epoch;
    m_epoch.notify_all();
    work(0);
    ++m_epoch;
    for (std::uint32_t helping; (helping = m_helping) != 0;) await_change(m_helping, helping);
  }

 private:
  struct alignas(64) Share {
    std::atomic<std::uint64_t> next;
    std::uint64_t start;
    std::uint64_t end;
  };

  void start_threads() {
    m_shares = std::vector<Share>(pool_size());
    m_cores = process_cores();
    // The application's signals go to its own threads.
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    try {
      for (; m_size < m_shares.size(); ++m_size) {
        std::thread(&ThreadPool::serve, this, m_size).detach();
      }
    } catch (const std::system_error& error) {
      log::warn("the CPU device has only {} threads: {}", m_size, error.what());
    }
    pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  }

  void work(unsigned own) {
    bool is_patient = true;
    for (unsigned step = 0; step < m_size; ++step) {
      Share& share = m_shares[(own + step) % m_size];
      const auto untaken = [&] { return share.next.load(std::memory_order_relaxed); };
      if (step > 0 && is_patient && untaken() != share.start)
        is_patient = spin_until([&] { return untaken() >= share.end; }, k_patience);
      for (std::uint64_t next; (next = untaken()) < share.end;) {
        // Pieces shrink towards the end: few to hand out, and none left to hold the others up.
        const std::uint64_t piece = std::max(m_least_piece, (share.end - next) / 2);
        const std::uint64_t first = share.next.fetch_add(piece, std::memory_order_relaxed);
        if (first < share.end) m_function(m_context, first, std::min(piece, share.end - first));
      }
    }
  }

  [[noreturn]] void serve(unsigned own) {
    pthread_setname_np(pthread_self(), "hipjit-cpu");
    run_on(m_cores);
    for (std::uint32_t seen = 0;;) {
      await_change(m_epoch, seen);
      seen = m_epoch;
      move_off_core(m_callers_core.load(std::memory_order_relaxed));
      if (seen % 2 == 0) continue;
      __builtin_prefetch(&m_shares[own], 1);
      ++m_helping;
      if (m_epoch == seen) work(own);
      if (--m_helping == 0) m_helping.notify_one();
    }
  }

  // Grouped by who writes them, since each cache line that changes hands delays the job.
  std::vector<Share> m_shares;
  Cores m_cores;
  unsigned m_size = 1;
  alignas(64) std::mutex m_turn;
  alignas(64) std::atomic<std::uint32_t> m_epoch = 0;
  std::atomic<int> m_callers_core = -1;
  RangeFunction m_function = nullptr;
  void* m_context = nullptr;
  std::uint64_t m_least_piece = 1;
  alignas(64) std::atomic<std::uint32_t> m_helping = 0;
};

}  // namespace

unsigned pool_size() {
  static const auto size = static_cast<unsigned>(std::min<std::uint64_t>(
      environment_quantity("HIPJIT_CPU_THREADS").value_or(usable_cores()), CPU_SETSIZE));
  return size;
}

void parallel_ranges(std::uint64_t count, RangeFunction run, void* context) {
  per_process<ThreadPool>().run(count, run, context);
}

}  // namespace hipjit::cpu
