// The kernel that searches a sorted range for many values on a GPU.
#pragma once

#include <hipjit/kernels/interface/kernel.hpp>

namespace hipjit::kernels {

struct SearchConfig {
  int threads;
  int items;  ///< The values of each thread.
};

/// output[i] = search(values[i]), where `search` is a BinarySearch.
template <class Search, class Values, class Output>
struct SearchValues {
  HIPJIT_KERNEL(SearchConfig, "gpu/search.hpp");

  const Search& search;
  const Values& values;
  const Output& output;
  Index count;
};

}  // namespace hipjit::kernels
