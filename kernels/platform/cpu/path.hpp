// How far a thread has come in its kernel, so that shuffles and votes without a mask involve the
// lanes that would be active together on a GPU. Both kernels and lib/runtime/cpu include this.
//
// A path has one step for each loop and call that the thread is inside, outermost first. Lanes are
// together exactly if their paths are equal, and the lexicographically least path is the furthest
// behind. lib/engines/clang/cpu_rewrite.hpp inserts the calls that keep the paths.
#pragma once

#include <hipjit/kernels/platform/cpu/abi.hpp>

namespace hipjit {
namespace cpu {

/// Loops and calls that are nested deeper share the last step.
constexpr unsigned k_max_path_steps = 54;

/// A step's low bits count its loop's iterations. The others hold its position in its function.
constexpr unsigned k_iteration_bits = 40;

struct Path {
  unsigned length;
  Word steps[k_max_path_steps + 1];  ///< The one after the last is zero.
};

}  // namespace cpu
}  // namespace hipjit
