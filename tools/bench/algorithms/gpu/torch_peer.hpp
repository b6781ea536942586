#pragma once

#include <cstddef>
#include <string>

#include "harness/suite.hpp"

namespace bench {

/// Starts Python in the background, since importing PyTorch takes seconds.
void start_torch();

/// Adds PyTorch's time for "sort", "topk" (of 8), "sum" or "cumsum" along rows of uniform floats.
/// Without PyTorch it says so once, and adds nothing.
void time_torch(Trial& trial, const std::string& operation, std::size_t rows, std::size_t length);

}  // namespace bench
