// Random numbers that depend only on an index, so that any thread can draw any item.
#pragma once

#include <cstdint>

namespace bench {

/// SplitMix64's output function.
inline __device__ std::uint64_t scramble(std::uint64_t x) {
  x = (x + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// From 0 up to 1.
inline __device__ double fraction(std::uint64_t bits) {
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

/// From the standard normal distribution, by the Box-Muller transform.
inline __device__ double normal(std::uint64_t bits) {
  return sqrt(-2 * log(1 - fraction(bits))) * cospi(2 * fraction(scramble(bits)));
}

}  // namespace bench
