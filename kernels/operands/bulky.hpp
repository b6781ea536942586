// Accumulators too large for registers. A GPU compiler spells out every copy of one word by word,
// and takes many seconds over it. So here copies are loops, and each operation is compiled once.
#pragma once

#include <hipjit/kernels/platform/bytes.hpp>

namespace hipjit::kernels {

template <class T>
struct Bulky : T {
  HIPJIT_INLINE Bulky() {}  // NOLINT(modernize-use-equals-default): leaves it uninitialised.
  HIPJIT_INLINE Bulky(const T& value) { copy_value<T>(this, &value); }
  HIPJIT_INLINE Bulky(const Bulky& other) { copy_value<T>(this, &other); }
  HIPJIT_INLINE Bulky& operator=(const Bulky& other) {
    copy_value<T>(this, &other);
    return *this;
  }
};

#define HIPJIT_OUTLINED __device__ __attribute__((noinline))

template <class Reducer>
struct BulkyReducer {
  using Inner = typename Reducer::Value;
  using Value = Bulky<Inner>;
  static constexpr bool has_init = Reducer::has_init;

  Reducer inner;

  template <class Item>
  HIPJIT_INLINE Value lift(const Item& item, Index position = 0) const {
    if constexpr (meta::same<Item, Inner>) {
      return item;
    } else {
      return inner.lift(item, position);
    }
  }
  template <class Item>
  HIPJIT_INLINE Value append(const Value& value, const Item& item, Index position = 0) const {
    return (*this)(value, lift(item, position));
  }
  HIPJIT_INLINE Value operator()(const Value& a, const Value& b) const {
    Value result;
    combine(a, b, result);
    return result;
  }
  HIPJIT_INLINE Value finish(const Value& value) const {
    return has_init ? (*this)(empty(), value) : value;
  }
  HIPJIT_INLINE Value empty() const {
    Value result;
    start(result);
    return result;
  }

  // Results go through references, because returning one by value is a copy too.
  HIPJIT_OUTLINED void combine(const Inner& a, const Inner& b, Inner& result) const {
    result = inner(a, b);
  }
  HIPJIT_OUTLINED void start(Inner& result) const { result = inner.empty(); }
};

template <class Reducer>
using FitToSize =
    meta::If<is_bulky<typename Reducer::Value> && !is_plain_cpu, BulkyReducer<Reducer>, Reducer>;

}  // namespace hipjit::kernels
