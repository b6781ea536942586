// The structs that both sorting benchmarks sort.
#pragma once

#include <hipjit/type.hpp>

#include "peers/sort.hpp"

namespace bench {

using Record12 = Record<12>;
using Record16 = Record<16>;
using Record64 = Record<64>;
HIPJIT_STRUCT(Record12, group, weight, payload);
HIPJIT_STRUCT(Record16, group, weight, payload);
HIPJIT_STRUCT(Record64, group, weight, payload);

/// Few enough that the second field decides most comparisons between neighbours.
inline constexpr std::uint32_t k_groups = 1U << 20;
inline constexpr const char* k_record_comparator =
    "a.group != b.group ? a.group < b.group : a.weight < b.weight";

}  // namespace bench
