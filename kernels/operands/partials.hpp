// The reducers of a reduction in two passes.
#pragma once

#include <hipjit/kernels/operands/reducers.hpp>

namespace hipjit::kernels {

/// Leaves the initial value to the second pass.
template <class Reducer>
struct ToPartials : Reducer {
  using Value = typename Reducer::Value;

  HIPJIT_INLINE Value finish(const Value& partial) const { return partial; }
};

template <class Reducer>
HIPJIT_INLINE ToPartials<Reducer> make_to_partials(const Reducer& reducer) {
  return {reducer};
}
template <class Reducer>
HIPJIT_INLINE OfPartials<Reducer> make_of_partials(const Reducer& reducer) {
  return {reducer};
}

}  // namespace hipjit::kernels
