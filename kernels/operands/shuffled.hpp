// A random permutation whose every item can be computed by itself, so that a shuffle is one gather.
//
// A Feistel network permutes all numbers of as many bits as the last index has. Applying it again
// until the result is an index permutes the indices (Black and Rogaway, "Ciphers with Arbitrary
// Finite Domains", 2002).
#pragma once

#include <hipjit/kernels/operands/iterators.hpp>

namespace hipjit::kernels {

struct ShuffledIndices : Computed<ShuffledIndices, Index> {
  /// Thrust's number. Fewer rounds leave short ranges measurably uneven.
  static constexpr int rounds = 24;
  /// Narrower halves mix too slowly.
  static constexpr int least_bits = 8;

  Index count;
  unsigned long seed;

  HIPJIT_INLINE Index at(Index index) const {
    const int bits =
        greater_of(highest_bit(static_cast<unsigned long>(count - 1)) + 1, +least_bits);
    do {
      index = permuted(index, bits / 2, bits - bits / 2);
    } while (index >= count);
    return index;
  }

 private:
  /// The finaliser of MurmurHash3.
  HIPJIT_INLINE static unsigned mixed(unsigned word) {
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return word ^ word >> 16;
  }

  HIPJIT_INLINE Index permuted(Index index, int low_bits, int high_bits) const {
    const unsigned low_mask = ~0U >> (32 - low_bits), high_mask = ~0U >> (32 - high_bits);
    auto low = static_cast<unsigned>(index) & low_mask;
    auto high = static_cast<unsigned>(index >> low_bits);
    unsigned long key = seed;
    for (int round = 0; round < rounds; round += 2) {
      key = key * 6364136223846793005UL + 1442695040888963407UL;  // Knuth's generator for MMIX.
      // Adding, unlike exclusive or, also reaches the odd permutations.
      low = (low + mixed(high ^ static_cast<unsigned>(key >> 32))) & low_mask;
      high = (high + mixed(low ^ static_cast<unsigned>(key >> 16))) & high_mask;
    }
    return static_cast<Index>(high) << low_bits | low;
  }
};

HIPJIT_INLINE ShuffledIndices make_shuffled_indices(Index count, unsigned long seed) {
  return {{}, count, seed};
}

}  // namespace hipjit::kernels
