#include "runtime/cpu/scheduler.hpp"

#include <fpu_control.h>
#include <sched.h>
#include <xmmintrin.h>

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "runtime/cpu/thread_pool.hpp"
#include "support/error.hpp"

// Frames of these functions are abandoned, which would unbalance a sanitizer's records.
#define HIPJIT_NEVER_RETURNS __attribute__((no_sanitize("address", "thread")))

namespace hipjit::cpu {
namespace {

// Room beyond a kernel's own frames, for recursion and for the C library. A block that needs no
// fibers has as much as a thread of the host.
constexpr std::size_t k_spare_fiber_stack = 248 << 10;
constexpr std::size_t k_spare_loop_stack = (8 << 20) - (8 << 10);

constexpr unsigned k_spins_between_yields = 32;

Word lowest_bits(unsigned count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }
Word line_of(Word site) { return site >> 20; }

/// A GPU does not follow the host's floating-point mode. Nor does a kernel here, on whichever
/// thread it runs: it rounds to nearest, keeps denormals, and raises no signal.
class DefaultFloatingPointMode {
 public:
  DefaultFloatingPointMode() {
    _FPU_GETCW(m_x87);
    if (!is_default()) set(_MM_MASK_MASK, _FPU_DEFAULT);
  }
  DefaultFloatingPointMode(const DefaultFloatingPointMode&) = delete;
  DefaultFloatingPointMode& operator=(const DefaultFloatingPointMode&) = delete;
  ~DefaultFloatingPointMode() {
    if (is_default()) return;
    asm volatile("fnclex");  // An exception that the caller has unmasked would now be raised.
    set(m_sse, m_x87);
  }

 private:
  bool is_default() const {
    return (m_sse & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK && m_x87 == _FPU_DEFAULT;
  }
  static void set(unsigned sse, fpu_control_t x87) {
    _mm_setcsr(sse);
    _FPU_SETCW(x87);
  }

  unsigned m_sse = _mm_getcsr();
  fpu_control_t m_x87 = 0;
};

}  // namespace

Scheduler& Scheduler::current() {
  static const pthread_key_t key =
      new_thread_key([](void* own) { delete static_cast<Scheduler*>(own); });
  auto* own = static_cast<Scheduler*>(pthread_getspecific(key));
  if (own == nullptr) pthread_setspecific(key, own = new Scheduler);
  return *own;
}

void Scheduler::run(const Runnable& kernel, const Work& work, std::size_t shared_bytes,
                    const std::atomic<bool>& abandoned) {
  const DefaultFloatingPointMode mode;
  Stacks::reserve(m_loop_stack, 1, kernel.frame_bytes + k_spare_loop_stack);
  const std::byte* variables = m_storage.begin_kernel(kernel.storage, shared_bytes);
  const std::optional<std::size_t> paths = kernel.storage.paths_offset;
  m_paths = paths ? reinterpret_cast<const Path*>(variables + *paths) : nullptr;
  m_entry = kernel.entry;
  m_frame_bytes = kernel.frame_bytes;
  m_work = work;
  m_work.first_thread = {0, 0, 0};
  m_work.end_thread = work.block_size;
  m_work.scheduler = this;
  m_work.stop = hipjit_cpu_stop;
  m_wave_size = kernel.wave_size;
  m_abandoned = &abandoned;
  m_wave = nullptr;
  hipjit_cpu_stop(this, stop_code(Stop::enter, 0, 0), 0, 0, 0);
  m_storage.end_kernel(kernel.storage);
  if (!m_error) return;
  if (!kernel.storage.guarded.empty()) {
    m_loop_stack->forget_frames();
    if (m_fiber_stacks) m_fiber_stacks->forget_frames();
  }
  std::rethrow_exception(std::exchange(m_error, nullptr));
}

HIPJIT_NEVER_RETURNS void Scheduler::run_blocks(Word self) {
  auto* scheduler = reinterpret_cast<Scheduler*>(self);
  scheduler->m_entry(scheduler->m_work);
  hipjit_cpu_stop(scheduler, Word(Stop::leave), 0, 0, 0);
}

HIPJIT_NEVER_RETURNS void Scheduler::run_thread(Word self) {
  auto* scheduler = reinterpret_cast<Scheduler*>(self);
  const unsigned rank = scheduler->m_starting_rank;
  const Coordinates position = scheduler->position_of(rank);
  Work work = scheduler->m_work;
  work.block_count = 1;
  work.first_thread = position;
  work.end_thread = {position.x + 1, position.y + 1, position.z + 1};
  scheduler->m_entry(work);
  hipjit_cpu_stop(scheduler, stop_code(Stop::exit, rank, 0), 0, 0, 0);
}

Coordinates Scheduler::position_of(unsigned rank) const {
  const Coordinates size = m_work.block_size;
  if (rank < size.x) return {rank, 0, 0};
  return {rank % size.x, rank / size.x % size.y, rank / size.x / size.y};
}

std::string Scheduler::describe(unsigned rank) const {
  const Coordinates thread = position_of(rank);
  const Coordinates block = m_work.block;
  return format("thread ({}, {}, {}) of block ({}, {}, {})", thread.x, thread.y, thread.z, block.x,
                block.y, block.z);
}

// The threads before `rank` have finished, and those after it have not started.
void Scheduler::begin_fibers(unsigned rank) {
  const unsigned threads = m_work.block_size.x * m_work.block_size.y * m_work.block_size.z;
  if (threads > 1) Stacks::reserve(m_fiber_stacks, threads, m_frame_bytes + k_spare_fiber_stack);
  m_wave_count = (threads + m_wave_size - 1) / m_wave_size;
  for (unsigned index = 0; index < m_wave_count; ++index) {
    const unsigned first = index * m_wave_size;
    const auto lanes_before = [&](unsigned end) {
      return lowest_bits(std::clamp(end, first, first + m_wave_size) - first);
    };
    m_waves[index] = {.live = lanes_before(threads) & ~lanes_before(rank),
                      .ready = lanes_before(threads) & ~lanes_before(rank + 1),
                      .lanes = &m_lanes[first],
                      .paths = m_paths != nullptr ? m_paths + first : nullptr,
                      .size = m_wave_size};
  }
  for (unsigned later = rank; later < threads; ++later) m_lanes[later].context = nullptr;
  m_wave = &m_waves[rank / m_wave_size];
  m_loop_rank = rank;
  m_first_at_barrier.reset();
  m_barrier_votes = 0;
}

Resumption Scheduler::fail_at_barrier(unsigned rank) {
  return fail_launch(format("threads wait at different barriers: {} on line {}, and {} on line {}",
                            describe(*m_first_at_barrier),
                            line_of(m_lanes[*m_first_at_barrier].site), describe(rank),
                            line_of(m_lanes[rank].site)));
}

Resumption Scheduler::fail_at_exchange() {
  const Lane& lane = m_wave->lanes[std::countr_zero(m_wave->exchanging)];
  return fail_launch(format("{} waits on line {} for lanes of mask {:#x} that never get there",
                            describe(&lane - m_lanes.data()), line_of(lane.site),
                            lane.lanes & m_wave->live));
}

Resumption Scheduler::fail_at_trap(const Trap& trap, unsigned rank) {
  return fail_launch(
      format("{}{} in {}", trap.file ? format("{}:{}: ", trap.file, trap.line) : "",
             trap.assertion ? format("assertion '{}' failed", trap.assertion) : "trapped",
             describe(rank)));
}

Resumption Scheduler::fail_launch(const std::string& cause) {
  return leave_with(std::make_exception_ptr(Error(ErrorKind::device, cause)));
}

Resumption Scheduler::leave_with(std::exception_ptr error) {
  m_error = std::move(error);
  return {m_caller, 0};
}

bool Scheduler::release_barrier() {
  if (!std::exchange(m_first_at_barrier, std::nullopt)) return false;
  for (Wave& wave : std::span(m_waves).first(m_wave_count)) {
    wave.ready = std::exchange(wave.at_barrier, 0);
  }
  for (Lane& lane : std::span(m_lanes).first(m_wave_count * m_wave_size)) {
    lane.value = m_barrier_votes;
  }
  m_barrier_votes = 0;
  return true;
}

inline Resumption Scheduler::resume_next() {
  Lane& lane = m_wave->lanes[std::countr_zero(m_wave->ready)];
  m_wave->ready &= m_wave->ready - 1;
  if (lane.context != nullptr) [[likely]] {
    return {lane.context, lane.value};
  }
  m_starting_rank = &lane - m_lanes.data();
  return {starting_context(m_fiber_stacks->top(m_starting_rank), run_thread),
          reinterpret_cast<Word>(this)};
}

// A wave runs for as long as it can. That is fastest, and it exposes missing barriers.
Resumption Scheduler::find_next() {
  if (m_wave->exchange()) return resume_next();
  if (m_wave->yielded != 0) {
    if (m_abandoned->load(std::memory_order_relaxed)) return fail_launch("another block failed");
    if (++m_spins % k_spins_between_yields == 0) sched_yield();
  } else if (m_wave->exchanging != 0) {
    return fail_at_exchange();
  }
  do {
    for (unsigned tried = 0; tried < m_wave_count; ++tried) {
      if (++m_wave == m_waves.data() + m_wave_count) m_wave = m_waves.data();
      m_wave->ready |= std::exchange(m_wave->yielded, 0);
      if (m_wave->ready != 0) return resume_next();
    }
  } while (release_barrier());
  m_wave = nullptr;
  return {m_lanes[m_loop_rank].context, 0};
}

inline Resumption Scheduler::schedule(Word code, Word lanes, Word value, unsigned source,
                                      void* context) {
  const auto kind = static_cast<Stop>(code);
  const unsigned rank = code >> 8 & 0xfff;
  if (kind == Stop::enter) {
    m_caller = context;
    return {starting_context(m_loop_stack->top(0), run_blocks), reinterpret_cast<Word>(this)};
  }
  if (kind == Stop::leave) return {m_caller, 0};
  if (kind == Stop::trap) return fail_at_trap(*reinterpret_cast<const Trap*>(value), rank);

  if (m_wave == nullptr) [[unlikely]] {
    begin_fibers(rank);
  }
  m_lanes[rank] = {context, value, lanes, code >> 20, source, kind};
  const Word bit = Word{1} << (rank & (m_wave_size - 1));
  if (kind < Stop::barrier) {
    m_wave->exchanging |= bit;
  } else if (kind == Stop::barrier) {
    m_wave->at_barrier |= bit;
    m_barrier_votes += value;
    if (!m_first_at_barrier) m_first_at_barrier = rank;
    if (m_lanes[*m_first_at_barrier].site != code >> 20) return fail_at_barrier(rank);
  } else if (kind == Stop::yield) {
    m_wave->yielded |= bit;
  } else {
    m_wave->live &= ~bit;
  }
  return m_wave->ready != 0 ? resume_next() : find_next();
}

extern "C" __attribute__((used)) Resumption hipjit_cpu_schedule(void* scheduler, Word code,
                                                                Word lanes, Word value,
                                                                unsigned source,
                                                                void* context) noexcept {
  auto& self = *static_cast<Scheduler*>(scheduler);
  try {
    return self.schedule(code, lanes, value, source, context);
  } catch (...) {
    return self.leave_with(std::current_exception());
  }
}

}  // namespace hipjit::cpu
