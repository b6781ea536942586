// The indexed map for a CPU core: one plain loop, which the compiler vectorises.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

template <class Config, class Input, class Output>
HIPJIT_INLINE void host_map(const Input& input, const Output& output, Index count) {
  const Index first = block_id() * Config::items;
  const Index last = lesser(first + Config::items, count);
  Index i = first;
  if constexpr (Config::is_in_place != 0 && sizeof(typename Input::Value) <= 16) {
    // The compiler would find that the arrays overlap, and take one item at a time.
    constexpr int batch = 256 / sizeof(typename Input::Value);
    for (; i + batch <= last; i += batch) {
      typename Input::Value items[batch];
      for (int j = 0; j < batch; ++j) items[j] = input.load(i + j);
      for (int j = 0; j < batch; ++j) output.store(i + j, items[j]);
    }
  }
  for (; i < last; ++i) output.store(i, input.load(i));
}

}  // namespace hipjit::kernels
