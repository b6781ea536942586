// The running thread's position, and the loops that turn a kernel into an entry point.
//
// A block starts as a plain loop over its threads with the kernel inlined, which vectorises. Only
// if a thread stops (at a barrier, say) does the scheduler give the threads after it fibers.
#pragma once

#include <hipjit/kernels/platform/cpu/abi.hpp>

// Stands in for the C library's, which allocates for each module and thread, slows down with every
// library loaded, and then overwrites AVX-512 registers that LLVM 15 expects it to keep.
extern "C" {
// NOLINTBEGIN(misc-definitions-in-headers)
__attribute__((weak)) hipjit::cpu::Storage hipjit_storage;
// Only the code generator calls it, so without `used` a link of separate objects would drop it.
__attribute__((used, weak, visibility("hidden"))) void* __tls_get_addr(
    const size_t* module_and_offset) {
  return static_cast<char*>(hipjit_storage.find(hipjit_storage.key)) + module_and_offset[1];
}
// NOLINTEND(misc-definitions-in-headers)
}

namespace hipjit {
namespace cpu {

// Types of their own, so that the optimiser knows a kernel's stores leave the position alone.
#ifdef __OPTIMIZE__
enum class Coordinate : unsigned {};
#define HIPJIT_INLINE_CALLEES __attribute__((flatten))
#else
// A debugger prints numbers better, and finds no __shared__ variable of an inlined kernel.
using Coordinate = unsigned;
#define HIPJIT_INLINE_CALLEES
#endif
enum class HasStopped : bool {};

struct Position {
  Coordinate x, y, z;
};

struct ThreadState {
  Position thread, block, block_size, grid_size;
  HasStopped has_stopped;
  Work* work;
};

#ifdef HIPJIT_CPU_RELOCATABLE
__attribute__((weak)) __thread ThreadState state;  // NOLINT(misc-definitions-in-headers)
#else
static __thread ThreadState state;
#endif

__forceinline__ void assign(Position& to, unsigned x, unsigned y, unsigned z) {
  to.x = Coordinate(x);
  to.y = Coordinate(y);
  to.z = Coordinate(z);
}

// Debug information from here would end up in functions that have none, which crashes Clang 15.
__forceinline__ __attribute__((nodebug)) unsigned thread_rank() {
  const unsigned row =
      unsigned(state.thread.z) * unsigned(state.block_size.y) + unsigned(state.thread.y);
  return row * unsigned(state.block_size.x) + unsigned(state.thread.x);
}

__forceinline__ Word stop(Stop kind, Word site = 0, Word lanes = 0, Word value = 0,
                          unsigned source = 0) {
  const Position self = state.thread;
  const Word code = stop_code(kind, thread_rank(), site);
  const Word result = state.work->stop(state.work->scheduler, code, lanes, value, source);
  state.thread = self;
  state.has_stopped = HasStopped(true);
  return result;
}

[[noreturn]] __attribute__((cold)) inline void trap(const char* assertion = nullptr,
                                                    const char* file = __builtin_FILE(),
                                                    unsigned line = __builtin_LINE()) {
  const Trap cause{assertion, file, line};
  stop(Stop::trap, 0, 0, reinterpret_cast<Word>(&cause));
  __builtin_unreachable();
}

/// A copy of an argument, since the caller's may be less aligned than the kernel's type.
template <class Type>
struct Argument {
  __forceinline__ explicit Argument(const void* value) {
    __builtin_memcpy(bytes, value, sizeof bytes);
  }
  __forceinline__ Type& get() { return *reinterpret_cast<Type*>(bytes); }

  alignas(Type) unsigned char bytes[sizeof(Type)];  // NOLINT(bugprone-sizeof-expression)
};

template <class Index, Index... indices>
struct Sequence {};

/// For a variable, which a list of names may hold beside its kernels.
template <class Pointer, Pointer>
struct Entry {
  __global__ static void run(Work&) {}
};

template <class... Parameters, void (*kernel)(Parameters...)>
struct Entry<void (*)(Parameters...), kernel> {
  __global__ static void run(Work& work) {
    unpack(work, __make_integer_seq<Sequence, unsigned, sizeof...(Parameters)>());
  }

  template <unsigned... indices>
  __forceinline__ static void unpack(Work& work, Sequence<unsigned, indices...>) {
    run_blocks(work, Argument<Parameters>(work.arguments[indices]).get()...);
  }

  __forceinline__ static void run_blocks(Work& work, Parameters&... arguments) {
    const Coordinates grid = work.grid_size, first = work.first_thread, end = work.end_thread;
    assign(state.grid_size, grid.x, grid.y, grid.z);
    assign(state.block_size, work.block_size.x, work.block_size.y, work.block_size.z);
    Coordinates block = work.block;
    for (Word remaining = work.block_count; remaining > 0; --remaining) {
      work.block = block;
      state.work = &work;
      assign(state.block, block.x, block.y, block.z);
      if (run_threads(first, end, arguments...)) stop(Stop::exit);
      if (++block.x < grid.x) continue;
      block.x = 0;
      if (++block.y < grid.y) continue;
      block.y = 0;
      ++block.z;
    }
  }

  /// Ends early, with true, after a thread that has stopped: the rest then run on fibers.
  __forceinline__ HIPJIT_INLINE_CALLEES static bool run_threads(Coordinates first, Coordinates end,
                                                                Parameters&... arguments) {
    __builtin_assume(first.x < end.x && end.x <= k_max_block_threads);
    __builtin_assume(first.y < end.y && first.z < end.z);
    state.has_stopped = HasStopped(false);
    for (unsigned z = first.z; z < end.z; ++z) {
      for (unsigned y = first.y; y < end.y; ++y) {
        // More copies of the body would only compile slower and leave narrow blocks scalar.
#pragma clang loop interleave(disable) unroll(disable)
        for (unsigned x = first.x; x < end.x; ++x) {
          assign(state.thread, x, y, z);
          kernel(arguments...);
          if (bool(state.has_stopped)) return true;
        }
      }
    }
    return false;
  }
};

#undef HIPJIT_INLINE_CALLEES

#if __cplusplus >= 201703L
template <class... Parameters, void (*kernel)(Parameters...) noexcept>
struct Entry<void (*)(Parameters...) noexcept, kernel> : Entry<void (*)(Parameters...), kernel> {};
#endif

/// The type of threadIdx and its kin.
template <Position ThreadState::* position>
struct Builtin {
  __declspec(property(get = get_x)) unsigned x;
  __declspec(property(get = get_y)) unsigned y;
  __declspec(property(get = get_z)) unsigned z;

  __forceinline__ static unsigned get_x() { return unsigned((state.*position).x); }
  __forceinline__ static unsigned get_y() { return unsigned((state.*position).y); }
  __forceinline__ static unsigned get_z() { return unsigned((state.*position).z); }

  __forceinline__ operator dim3() const { return {get_x(), get_y(), get_z()}; }
  __forceinline__ operator uint3() const { return {get_x(), get_y(), get_z()}; }
};

}  // namespace cpu
}  // namespace hipjit

static constexpr hipjit::cpu::Builtin<&hipjit::cpu::ThreadState::thread> threadIdx{};
static constexpr hipjit::cpu::Builtin<&hipjit::cpu::ThreadState::block> blockIdx{};
static constexpr hipjit::cpu::Builtin<&hipjit::cpu::ThreadState::block_size> blockDim{};
static constexpr hipjit::cpu::Builtin<&hipjit::cpu::ThreadState::grid_size> gridDim{};
