// The scan for CPU cores. A core reduces its tile, takes the prefix from the tile before, passes
// its own on, and then scans the tile, which is still in its cache. Tiles do not depend on the
// number of threads, so neither do the bits of a float.
#pragma once

#include <hipjit/kernels/block/look_back.hpp>
#include <hipjit/kernels/block/tile_scan.hpp>
#include <hipjit/kernels/warp/reduce.hpp>

namespace hipjit::kernels {

template <Emit emit, class Output, class T>
HIPJIT_INLINE void emit_item(const Output& output, Index index, const T& before, const T& after) {
  if constexpr (emit == Emit::steps) {
    output.step(index, before, after);
  } else {
    output.store(index, emit == Emit::inclusive ? after : before);
  }
}

/// Scans [at, last), which holds no head.
template <Emit emit, class Input, class Reducer, class Output, class T>
HIPJIT_INLINE void scan_onward(const Input& input, const Reducer& fold, const Output& output,
                               Index at, Index last, T& running) {
  if constexpr (meta::is_float<T>) {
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
  for (; at < last; ++at) {
    const T before = running;
    running = fold.append(before, input.load(at));
    emit_item<emit>(output, at, before, running);
  }
}

/// `memory` is null if every tile starts with a head. It is left zero.
template <class Config, class Input, class Reducer, class Heads, class Output>
HIPJIT_INLINE void host_scan(const Input& input, const Reducer& fold, const Heads& heads,
                             const Output& output, Index count, int tile_length, void* memory) {
  using T = typename Reducer::Value;
  constexpr auto emit = static_cast<Emit>(Config::emit);
  auto* const counters = static_cast<ScanCounters*>(memory);
  const Index tile =
      counters ? arrive(&counters->tickets, static_cast<unsigned>(block_count())) : block_id();
  const Index first = tile * tile_length;
  const Index last = lesser(first + tile_length, count);
  Index head = first == 0 ? 0 : heads.next(first, last);
  T running{};

  if (counters) {
    const bool is_last = last == count;

    Index from = first;
    T total{};
    if (!is_last) {
      for (Index next = head; next < last; next = heads.next(next + 1, last)) from = next;
      total = sweep_thread<Sweep<1, Config::run, 1, Config::is_commutative != 0>>(input, fold, 0,
                                                                                  from, last);
    }
    Mailbox<T>* const mailboxes = counters->mailboxes<T>();
    if (!is_last && head < last) mailboxes[tile].post(fold.finish(total));
    if (tile > 0) {
      bool unused = false;
      running = mailboxes[tile - 1].await(unused);
      for (unsigned long& cell : mailboxes[tile - 1].cells) store_relaxed(&cell, 0);
    }
    if (!is_last && head == last) mailboxes[tile].post(fold(running, total));
  }

  for (Index at = first; at < last; at = head) {
    if (at == head) {
      T before = running;
      advance(fold, input.load(at), true, before, running);
      emit_item<emit>(output, at, before, running);
      head = heads.next(++at, last);
    }
    scan_onward<emit>(input, fold, output, at, head, running);
  }
}

}  // namespace hipjit::kernels
