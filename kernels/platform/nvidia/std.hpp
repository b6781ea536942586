// Lets `std::` find what libcu++ declares.
#pragma once

#include <cuda/std/cstddef>

namespace std {
using namespace ::cuda::std;
}
