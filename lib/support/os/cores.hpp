// The cores that hipjit's own threads and workers may use.
#pragma once

#include <vector>

namespace hipjit {

using Cores = std::vector<int>;

/// The process's cores, even if the application has pinned the calling thread to one of them.
Cores process_cores();
unsigned usable_cores();

/// Lets the calling thread, and those that it starts, run on any of `cores`.
void run_on(const Cores& cores);

}  // namespace hipjit
