// Shuffles of values of any size.
#pragma once

#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels {

enum class Shuffle { from, up, down };

template <Shuffle kind, class T>
HIPJIT_INLINE T shuffle_as(const T& value, int operand) {
  auto moved = Words<T>::of(value);
  constexpr int unroll = Words<T>::unroll;
#pragma unroll unroll
  for (int i = 0; i < Words<T>::count; ++i) {
    unsigned& word = moved.words[i];
    if constexpr (kind == Shuffle::from) word = shuffle_word(word, operand);
    if constexpr (kind == Shuffle::up) word = shuffle_word_up(word, operand);
    if constexpr (kind == Shuffle::down) word = shuffle_word_down(word, operand);
  }
  return moved.value();
}

template <class T>
HIPJIT_INLINE T shuffle(const T& value, int lane) {
  return shuffle_as<Shuffle::from>(value, lane);
}
template <class T>
HIPJIT_INLINE T shuffle_up(const T& value, int by) {
  return shuffle_as<Shuffle::up>(value, by);
}
template <class T>
HIPJIT_INLINE T shuffle_down(const T& value, int by) {
  return shuffle_as<Shuffle::down>(value, by);
}

}  // namespace hipjit::kernels
