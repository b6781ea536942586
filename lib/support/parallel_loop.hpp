#pragma once

#include <functional>
#include <string>

namespace hipjit {

/// Calls `work(i)` for each i below `count`, perhaps on several threads, and throws the first
/// exception. `label` says what is being done, for a progress bar.
using ParallelLoop = std::function<void(const std::string& label, std::size_t count,
                                        const std::function<void(std::size_t)>& work)>;

}  // namespace hipjit
