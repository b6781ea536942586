// The kernels that visit each item once. With transform and zip iterators, a copy is every
// elementwise algorithm.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

struct MapConfig {
  int threads;
  int items;    ///< For each thread.
  int run = 1;  ///< Consecutive items that a thread moves in one access.
};

/// output[i] = input[i]. Each item is loaded exactly once, so operators may have side effects.
template <class Input, class Output>
struct Map {
  HIPJIT_KERNEL(MapConfig, "gpu/map.hpp");

  const Input& input;
  const Output& output;
  Index count;
};

/// op(items[i]), with a reference that it may write through.
template <class Items, class Op>
struct ForEach {
  HIPJIT_KERNEL(MapConfig, "gpu/map.hpp");

  const Items& items;
  const Op& op;
  Index count;
};

struct CpuMapConfig {
  static constexpr int threads = 1;
  bool is_in_place;  ///< Whether input and output pass through the same array, item by item.
};

/// The same two for CPU cores, which divide the items evenly.
template <class Input, class Output>
struct CpuMap {
  HIPJIT_KERNEL(CpuMapConfig, "cpu/map.hpp");

  const Input& input;
  const Output& output;
  Index count;
};

template <class Items, class Op>
struct CpuForEach {
  HIPJIT_KERNEL(CoreConfig, "cpu/map.hpp");

  const Items& items;
  const Op& op;
  Index count;
};

}  // namespace hipjit::kernels
