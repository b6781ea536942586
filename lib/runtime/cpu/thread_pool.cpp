#include "runtime/cpu/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/os/cores.hpp"
#include "support/per_process.hpp"
#include "toolchain/settings.hpp"

namespace hipjit::cpu {
namespace {

// Waking a sleeping thread takes about as long as this, so it spins first.
constexpr std::chrono::microseconds k_spin_time{100};
// Taking over another thread's items moves their data too, which a short wait often spares.
constexpr std::chrono::microseconds k_patience{2};
// Bounds how often a thread takes a piece, which costs an atomic operation.
constexpr std::uint64_t k_least_pieces_per_range = 16;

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
    const std::lock_guard lock(m_one_job);
    if (m_ranges.empty()) start_threads();
    const auto start_of = [&](unsigned index) {
      return count / m_size * index + std::min<std::uint64_t>(index, count % m_size);
    };
    for (unsigned index = 0; index < m_size; ++index) {
      m_ranges[index].next.store(start_of(index), std::memory_order_relaxed);
      m_ranges[index].start = start_of(index);
      m_ranges[index].end = start_of(index + 1);
    }
    m_callers_core.store(sched_getcpu(), std::memory_order_relaxed);
    m_function = function;
    m_context = context;
    m_least_piece = std::max<std::uint64_t>(1, count / m_size / k_least_pieces_per_range);
    ++m_epoch;
    m_epoch.notify_all();
    work(0);
    ++m_epoch;
    for (std::uint32_t helping; (helping = m_helping) != 0;) await_change(m_helping, helping);
  }

 private:
  struct alignas(64) Range {
    std::atomic<std::uint64_t> next;
    std::uint64_t start;
    std::uint64_t end;
  };

  void start_threads() {
    m_ranges = std::vector<Range>(pool_size());
    m_cores = process_cores();
    // The application's signals go to its own threads.
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    try {
      for (; m_size < m_ranges.size(); ++m_size) {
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
      Range& range = m_ranges[(own + step) % m_size];
      const auto untaken = [&] { return range.next.load(std::memory_order_relaxed); };
      if (step > 0 && is_patient && untaken() != range.start)
        is_patient = spin_until([&] { return untaken() >= range.end; }, k_patience);
      for (std::uint64_t next; (next = untaken()) < range.end;) {
        // Pieces shrink towards the end: few to hand out, and none left to hold the others up.
        const std::uint64_t piece = std::max(m_least_piece, (range.end - next) / 2);
        const std::uint64_t first = range.next.fetch_add(piece, std::memory_order_relaxed);
        if (first < range.end) m_function(m_context, first, std::min(piece, range.end - first));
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
      __builtin_prefetch(&m_ranges[own], 1);
      ++m_helping;
      if (m_epoch == seen) work(own);
      if (--m_helping == 0) m_helping.notify_one();
    }
  }

  // Grouped by who writes them, since each cache line that changes hands delays the job.
  std::vector<Range> m_ranges;
  Cores m_cores;
  unsigned m_size = 1;
  alignas(64) std::mutex m_one_job;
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
      Settings::capture().quantity("HIPJIT_CPU_THREADS").value_or(usable_cores()), CPU_SETSIZE));
  return size;
}

void parallel_ranges(std::uint64_t count, RangeFunction run, void* context) {
  per_process<ThreadPool>().run(count, run, context);
}

void on_own_threads(std::uint64_t count, const std::function<void(std::uint64_t)>& run) {
  std::vector<std::jthread> threads;
  std::promise<bool> starting;
  const std::shared_future<bool> have_all_started = starting.get_future();
  try {
    for (std::uint64_t item = 0; item < count; ++item) {
      threads.emplace_back([&run, have_all_started, item] {
        if (have_all_started.get()) run(item);
      });
    }
  } catch (const std::system_error& error) {
    starting.set_value(false);
    fail(ErrorKind::system, "cannot start {} threads: {}", count, error.what());
  }
  starting.set_value(true);
}

pthread_key_t new_thread_key(void (*destroy)(void*)) {
  pthread_key_t key;
  errno = pthread_key_create(&key, destroy);
  if (errno != 0) fail_with_errno("cannot create a thread-specific key");
  return key;
}

}  // namespace hipjit::cpu
