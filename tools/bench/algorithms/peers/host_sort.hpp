// The parallel sorts that a CPU program would otherwise use. All sort in place.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "sort.hpp"

namespace bench {

template <class T>
using HostSorts = std::vector<std::pair<std::string, std::function<void(std::vector<T>&)>>>;

/// Comparators that no library can see through.
struct OpaqueLess {
  bool operator()(std::uint32_t a, std::uint32_t b) const { return a < b; }
  bool operator()(const Record<16>& a, const Record<16>& b) const {
    return a.group != b.group ? a.group < b.group : a.weight < b.weight;
  }
};

/// Thrust's OpenMP and TBB back ends, and parallel std::sort.
template <class T, class Less>
HostSorts<T> host_sorts();

}  // namespace bench
