// The step that one thread repeats in a scan, on a GPU or a CPU core.
#pragma once

#include <hipjit/kernels/interface/scan.hpp>
#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

/// Takes in one more item. At a head, the running value restarts from the initial one. If there is
/// none, `before` gets the total of the segment that has ended.
template <class Reducer, class Item, class T>
HIPJIT_INLINE void advance(const Reducer& fold, const Item& item, bool is_head, T& before,
                           T& running) {
  if constexpr (Reducer::has_init) {
    before = either(is_head, fold.empty(), running);
    running = fold.append(before, item);
  } else {
    before = running;
    if (is_head) {
      running = fold.lift(item);
    } else {
      running = fold.append(before, item);
    }
  }
}

}  // namespace hipjit::kernels
