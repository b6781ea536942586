// The scan for CPU cores. A core reduces its tile, takes the prefix from the tile before, passes
// its own on, and then scans the tile, which is still in its cache. Tiles do not depend on the
// number of threads, so neither do the bits of a float.
#pragma once

#include <hipjit/kernels/cpu/heads.hpp>
#include <hipjit/kernels/cpu/relay.hpp>
#include <hipjit/kernels/cpu/vector_sum.hpp>
#include <hipjit/kernels/thread/reduce.hpp>
#include <hipjit/kernels/thread/scan.hpp>

namespace hipjit::kernels {

template <Emit emit, class Output, class T>
HIPJIT_INLINE void emit_item(const Output& output, Index index, const T& before, const T& after) {
  if constexpr (emit == Emit::steps) {
    output.step(index, before, after);
  } else {
    output.store(index, emit == Emit::inclusive ? after : before);
  }
}

template <class Iterator>
inline constexpr bool points_to_numbers = false;
template <class T>
inline constexpr bool points_to_numbers<Pointer<T>> = is_number<T>;

/// Lets `scan(items)` work on a chunk in place, and stores as many items as it returns. The loops
/// around it vectorise, whatever the iterators.
template <class Input, class Reducer, class Output, class Work>
HIPJIT_INLINE int through_buffer(const Input& input, const Reducer& fold, const Output& output,
                                 Index first, int count, const Work& scan) {
  alignas(64) typename Reducer::Value items[k_chunk];
  prefetch_from(output, first + 2 * k_chunk, k_chunk);
  for (Index i = 0; i < count; ++i) items[i] = fold.lift(input.load(first + i));
  count = static_cast<int>(scan(items));
  for (Index i = 0; i < count; ++i) output.store(first + i, items[i]);
  return count;
}

/// Scans [at, last), which holds no head.
template <Emit emit, class Input, class Reducer, class Output, class T>
HIPJIT_INLINE void scan_onward(const Input& input, const Reducer& fold, const Output& output,
                               Index at, Index last, T& running) {
  if constexpr (is_sum<Reducer> && points_to_numbers<Input> && points_to_numbers<Output>) {
    at += VectorSum<T>::template scan<emit>(input.address + at, output.address + at, last - at,
                                            running);
  } else if constexpr (is_sum<Reducer>) {
    while (last - at >= VectorSum<T>::lanes) {
      const auto count = static_cast<int>(lesser<Index>(last - at, k_chunk));
      at += through_buffer(input, fold, output, at, count, [&](T* items) {
        return VectorSum<T>::template scan<emit>(items, items, count, running);
      });
    }
  } else if constexpr (meta::is_float<T>) {
    // A float operation takes several cycles, so only one in each group waits for the last group.
    constexpr int group = 4;
    for (; at + group <= last; at += group) {
      T local[group];
      local[0] = fold.lift(input.load(at));
      for (int i = 1; i < group; ++i) local[i] = fold.append(local[i - 1], input.load(at + i));
      const T start = running;
      for (int i = 0; i < group; ++i) {
        const T before = running;
        running = fold(start, local[i]);
        emit_item<emit>(output, at + i, before, running);
      }
    }
  }
#pragma unroll sizeof(T) <= 16 && !is_sum < Reducer> ? 4 : 1
  for (; at < last; ++at) {
    const T before = running;
    running = fold.append(before, input.load(at));
    emit_item<emit>(output, at, before, running);
  }
}

/// Scans a chunk that has heads. Where they fall is hard to guess, so it avoids branching on them.
template <Emit emit, bool is_built_in, class Input, class Reducer, class Output, class T>
HIPJIT_INLINE void scan_chunk(const Input& input, const Reducer& fold, const Output& output,
                              Index first, int count, const HeadFlags& flags, T& running) {
  int i = 0;
  if constexpr (is_sum<Reducer>) {
    const T start = Reducer::has_init ? fold.empty() : VectorSum<T>::nothing;
    i = through_buffer(input, fold, output, first, count, [&](T* items) {
      return VectorSum<T>::template scan<emit>(items, flags, count, start, running);
    });
  }
  for (; i < count; ++i) {
    const T item = fold.lift(input.load(first + i));
    T before = running;
    if constexpr (Reducer::has_init) {
      before = unguessed(flags[i] != 0, fold.empty(), running);
      running = fold(before, item);
    } else if constexpr (is_built_in) {
      running = unguessed(flags[i] != 0, item, fold(running, item));
    } else {
      // The user's operator must not see items of different segments.
      advance(fold, item, flags[i] != 0, before, running);
    }
    emit_item<emit>(output, first + i, before, running);
  }
}

/// Scans [first, last), after items whose total is `running`.
template <Emit emit, bool is_built_in, class Input, class Reducer, class Heads, class Output,
          class T>
HIPJIT_INLINE void scan_tile(const Input& input, const Reducer& fold, const Heads& heads,
                             const Output& output, Index first, Index last, T& running) {
  if constexpr (meta::same<Heads, SingleHead>) {
    if (first == 0) {
      T before = running;
      advance(fold, input.load(0), true, before, running);
      emit_item<emit>(output, first++, before, running);
    }
    scan_onward<emit>(input, fold, output, first, last, running);
  } else {
    for (HeadFlags flags; first < last; first += k_chunk) {
      const auto count = static_cast<int>(lesser<Index>(last - first, k_chunk));
      if (flag_heads(heads, first, count, flags)) {
        scan_chunk<emit, is_built_in>(input, fold, output, first, count, flags, running);
      } else {
        scan_onward<emit>(input, fold, output, first, first + count, running);
      }
    }
  }
}

/// Reads the bounds of the segments once, and not for every store.
template <class Output, class Offsets>
HIPJIT_INLINE Window<Output> resolved(const WithinSegments<Output, Offsets>& within) {
  return within.window();
}
template <class Output>
HIPJIT_INLINE Output resolved(const Output& output) {
  return output;
}

template <class Input, class Reducer, class Heads, class Output>
template <const CpuScanConfig& config>
HIPJIT_INLINE void CpuScan<Input, Reducer, Heads, Output>::execute() const {
  using T = typename Reducer::Value;
  const Relay<T> relay(counters);
  const Index first = relay.tile * tile_length;
  const Index last = lesser(first + tile_length, count);
  T running{};

  if (counters && last < count) {
    const Index head = last_head(heads, first, last);
    const T total = sweep_thread<config.lanes>(input, fold, 0, greater_of(head, first), last);
    if (head >= 0) relay.pass_on(fold.finish(total));
    if (first > 0) running = relay.take();
    if (head < 0) relay.pass_on(fold(running, total));
  } else if (counters) {
    running = relay.take();
  }
  scan_tile<config.emit, config.is_built_in>(input, fold, heads, resolved(output), first, last,
                                             running);
}

}  // namespace hipjit::kernels
