// Which items a set operation keeps. An item is matched if the other range has an equal for it.
#pragma once

namespace hipjit::detail {

inline constexpr int keeps_matched_of_first = 1;
inline constexpr int keeps_unmatched_of_first = 2;
inline constexpr int keeps_unmatched_of_second = 4;

}  // namespace hipjit::detail
