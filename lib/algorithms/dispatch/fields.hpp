// Visits the fields of a plain struct in order, so that a kernel's declaration need not list them a
// second time. Boost.PFR does this too, but is slow to compile for structs that hold references.
#pragma once

#include <boost/preprocessor/repetition/enum_params.hpp>
#include <boost/preprocessor/repetition/repeat_from_to.hpp>
#include <utility>

namespace hipjit {
namespace fields_detail {

template <std::size_t>
struct Anything {
  template <class T>
  operator T() const;
};

/// The most values that T can be built from. A default or zero fills any fields beyond those given.
template <class T, std::size_t... indices>
constexpr std::size_t count_fields(std::index_sequence<indices...>) {
  if constexpr (requires { T{Anything<indices>{}...}; }) {
    return sizeof...(indices);
  } else {
    return count_fields<T>(std::make_index_sequence<sizeof...(indices) - 1>{});
  }
}

}  // namespace fields_detail

/// T has at most 16 fields, no array among them, and no base class.
template <class T, class Visit>
void for_each_field(const T& object, const Visit& visit) {
  constexpr std::size_t k_count = fields_detail::count_fields<T>(std::make_index_sequence<16>{});
  [[maybe_unused]] const auto visit_all = [&](const auto&... fields) { (visit(fields), ...); };
#define HIPJIT_VISIT(z, count, unused)                              \
  if constexpr (k_count == (count)) {                               \
    const auto& [BOOST_PP_ENUM_PARAMS_Z(z, count, field)] = object; \
    visit_all(BOOST_PP_ENUM_PARAMS_Z(z, count, field));             \
  }
  BOOST_PP_REPEAT_FROM_TO(1, 17, HIPJIT_VISIT, ~)
#undef HIPJIT_VISIT
}

}  // namespace hipjit
