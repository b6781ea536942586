// Which type a reduction or scan accumulates in, and when that gives Thrust's result.
//
// Thrust's host back end computes `total = op(total, item)` from left to right. In parallel, each
// item must first become an accumulator. Where that conversion could change what the operator sees,
// the two disagree, and the call is refused.
#pragma once

#include <hipjit/iterators.hpp>

namespace hipjit::detail {

/// Throws, and tells the user to pass an initial value of type `item`.
[[noreturn]] HIPJIT_API void refuse_accumulator(const Type& accumulator, const Type& item);

/// Throws, and tells the user to give the operator two parameters of type `accumulator`.
[[noreturn]] HIPJIT_API void refuse_parameter(const Type& accumulator, const Type& parameter);

template <class T>
inline constexpr bool is_number = meta::is_integer<T> || meta::is_float<T>;

/// Whether every value of one number type is, apart from rounding, a value of the other.
template <class From, class To>
constexpr bool fits_in() {
  if constexpr (meta::is_float<To>) {
    return !meta::is_float<From> || sizeof(From) <= sizeof(To);
  } else if constexpr (meta::is_float<From> || std::is_same_v<To, bool>) {
    return std::is_same_v<From, To>;
  } else if constexpr (meta::is_signed_integer<From> == meta::is_signed_integer<To>) {
    return sizeof(From) <= sizeof(To);
  } else {
    return std::is_same_v<From, bool> || (meta::is_signed_integer<To> && sizeof(From) < sizeof(To));
  }
}

/// hipjit's functor for one of the standard library's, and otherwise Op itself.
template <class Op, class = void>
struct OwnFunctor : meta::Identity<Op> {};
template <class Op>
struct OwnFunctor<Op, std::void_t<typename Describe<Op>::Equivalent>>
    : meta::Identity<typename Describe<Op>::Equivalent> {};

template <class Op>
constexpr bool is_any_of([[maybe_unused]] std::initializer_list<Builtin> choices) {
  if constexpr (is_builtin<Op>) {
    for (const Builtin choice : choices) {
      if (Op::k_builtin == choice) return true;
    }
  }
  return false;
}

template <class A, class B = A>
struct Parameters {
  using First = meta::Plain<A>;
  using Second = meta::Plain<B>;
};

template <class Result, class First, class Second>
Parameters<First, Second> parameters_of(Result (*)(First, Second));
template <class Result, class Class, class First, class Second>
Parameters<First, Second> parameters_of(Result (Class::*)(First, Second));
template <class Result, class Class, class First, class Second>
Parameters<First, Second> parameters_of(Result (Class::*)(First, Second) const);

/// The types to which a binary operator converts a total and an item, or void if it takes any.
template <class Op, class = void>
struct ParametersOf : Parameters<void> {};
template <class Op>
struct ParametersOf<Op, std::enable_if_t<is_builtin<Op>>> : Parameters<typename Op::Operand> {};
template <class Op>
struct ParametersOf<Op, std::void_t<decltype(parameters_of(&Op::operator()))>>
    : decltype(parameters_of(&Op::operator())){};
template <class Op>
struct ParametersOf<Op*> : decltype(parameters_of((Op*){})){};
template <class Closure>
struct ParametersOf<Lambda<Closure>> : ParametersOf<Closure> {};

/// In parallel, an operator also joins two totals. Its second parameter must not cut one where its
/// first does not.
template <class T, class First, class Second>
constexpr bool can_join_totals() {
  if constexpr (is_number<T> && is_number<First> && is_number<Second>) {
    const bool only_wraps = meta::is_integer<T> && meta::is_integer<Second> &&
                            !std::is_same_v<Second, bool> && sizeof(T) <= sizeof(Second);
    return only_wraps || fits_in<T, Second>() || fits_in<First, Second>();
  } else {
    return true;
  }
}

template <class T, class Item, class Op>
constexpr bool can_accumulate() {
  using Parameter = typename ParametersOf<Op>::Second;
  // NOLINTNEXTLINE(bugprone-branch-clone): fits_in needs numbers.
  if constexpr (!meta::is_integer<T> || !is_number<Item>) {
    return true;
  } else if constexpr (fits_in<Item, T>() || std::is_same_v<Parameter, T>) {
    return true;
  } else if constexpr (std::is_same_v<T, bool>) {
    return std::is_void_v<Parameter> && is_any_of<Op>({Builtin::logical_and, Builtin::logical_or});
  } else if constexpr (meta::is_integer<Parameter> && !std::is_same_v<Parameter, bool>) {
    // These keep the low bits right, whatever becomes of the high ones.
    return sizeof(Parameter) <= sizeof(T) ||
           is_any_of<Op>({Builtin::plus, Builtin::multiplies, Builtin::bit_and, Builtin::bit_or,
                          Builtin::bit_xor});
  } else if constexpr (std::is_void_v<Parameter> && meta::is_integer<Item>) {
    return std::is_same_v<decltype(T() + Item()), T> ||
           is_any_of<Op>({Builtin::plus, Builtin::multiplies, Builtin::bit_and, Builtin::bit_or,
                          Builtin::bit_xor});
  } else {
    return false;
  }
}

/// The type of an accumulator T, or a refusal if `op` would tell an Item from the T that it
/// becomes.
template <class T, class Item, class Op>
const Type& accumulator_type() {
  using Own = typename OwnFunctor<std::decay_t<Op>>::Type;
  using Second = typename ParametersOf<Own>::Second;
  if constexpr (!can_accumulate<T, Item, Own>()) refuse_accumulator(type_of<T>(), type_of<Item>());
  if constexpr (!can_join_totals<T, typename ParametersOf<Own>::First, Second>())
    refuse_parameter(type_of<T>(), type_of<Second>());
  return type_of<T>();
}

/// The T of plus<T> or op<T>, or void.
template <class Op, class = void>
struct StatedType : meta::Identity<void> {};
template <class Op>
struct StatedType<Op, std::enable_if_t<is_builtin<Op>>> : meta::Identity<typename Op::Operand> {};
template <class Result>
struct StatedType<Operator<Result>> : meta::Identity<Result> {};

template <class Item, class Op>
auto default_accumulator() {
  using Stated = typename StatedType<typename OwnFunctor<std::decay_t<Op>>::Type>::Type;
  if constexpr (std::is_void_v<Stated>) {
    return meta::Identity<Item>{};
  } else if constexpr (is_number<Item> && is_number<Stated>) {
    return meta::Identity<std::conditional_t<fits_in<Item, Stated>(), Stated, Item>>{};
  } else {
    return meta::Identity<Stated>{};
  }
}

/// Where there is no initial value: the items' type, or the operator's if that is wider.
template <class Item, class Op>
using Accumulator = typename decltype(default_accumulator<Item, Op>())::Type;

template <class T, class Item, class Op>
auto widened_accumulator() {
  if constexpr (!is_number<T> || !is_number<Item>) {
    return meta::Identity<T>{};
  } else if constexpr (std::is_invocable_v<Op&, T, Item>) {
    return meta::Identity<std::decay_t<std::invoke_result_t<Op&, T, Item>>>{};
  } else if constexpr (!std::is_void_v<typename StatedType<Op>::Type>) {
    return StatedType<Op>{};
  } else {
    return meta::Identity<decltype(std::declval<T>() + std::declval<Item>())>{};
  }
}

/// What `op(init, item)` returns, in which Thrust accumulates an inclusive scan from `init`.
template <class T, class Item, class Op>
using ResultWithInit = typename decltype(widened_accumulator<T, Item, Op>())::Type;

}  // namespace hipjit::detail
