// The indexed map for a CPU core: one plain loop, which the compiler vectorises.
#pragma once

#include <hipjit/kernels/operands/pointer.hpp>

namespace hipjit::kernels {

template <class Config, class Input, class Output>
HIPJIT_INLINE void host_map(const Input& input, const Output& output, Index count) {
  const Index first = block_id() * Config::items;
  const Index last = lesser(first + Config::items, count);
  for (Index i = first; i < last; ++i) output.store(i, input.load(i));
}

}  // namespace hipjit::kernels
