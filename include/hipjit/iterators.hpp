// Iterators that compute or redirect. They nest freely, and a chain becomes one kernel.
#pragma once

#include <hipjit/device_vector.hpp>
#include <hipjit/execution.hpp>
#include <hipjit/operators.hpp>

namespace hipjit {
namespace detail {

/// Runs a kernel that copies item 0 of `iterator`, as `type`, to the host.
HIPJIT_API void read_item(const Operand& iterator, const Type& type, void* result);
/// output[i] = input[i], where either side may be host memory.
HIPJIT_API void copy(const Policy& policy, const Operand& input, std::int64_t count,
                     const Operand& output);

/// Room for a T that the library fills in; T need not have a default constructor.
template <class T>
union Received {
  Received() {}  // NOLINT(modernize-use-equals-default)
  T value;
};

/// Random access, from `Self::advance(count)` and `Self::position()`, which subtracts.
template <class Self, class Value>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): adaptors derive from it too.
class IteratorFacade : public ComputedIterator {
 public:
  using value_type = Value;
  using difference_type = std::ptrdiff_t;
  using reference = Value;
  using pointer = void;
  using iterator_category = std::random_access_iterator_tag;

  /// On the host, this launches a kernel and waits for it. The result is a copy, and is constant
  /// so that assigning to it does not compile.
  const Value operator*() const {  // NOLINT(readability-const-return-type)
    Received<Value> item;
    read_item(static_cast<const Self&>(*this).operand(), type_of<Value>(), &item);
    return item.value;
  }
  const Value operator[](difference_type index) const {  // NOLINT(readability-const-return-type)
    return *(static_cast<const Self&>(*this) + index);
  }
  template <class T>
  void copy_to(const device_ptr<T>& result, difference_type count) const {
    detail::copy(par, static_cast<const Self&>(*this).operand(), count, describe(result));
  }

  Self& operator+=(difference_type count) {
    static_cast<Self&>(*this).advance(count);
    return static_cast<Self&>(*this);
  }
  Self& operator-=(difference_type count) { return *this += -count; }
  Self& operator++() { return *this += 1; }
  Self& operator--() { return *this -= 1; }
  Self operator++(int) { return ++*this - 1; }
  Self operator--(int) { return --*this + 1; }

  friend Self operator+(Self at, difference_type count) { return at += count; }
  friend Self operator+(difference_type count, Self at) { return at += count; }
  friend Self operator-(Self at, difference_type count) { return at -= count; }
  friend difference_type operator-(const Self& a, const Self& b) {
    return a.position() - b.position();
  }
  friend bool operator==(const Self& a, const Self& b) { return a - b == 0; }
  friend bool operator!=(const Self& a, const Self& b) { return a - b != 0; }
  friend bool operator<(const Self& a, const Self& b) { return a - b < 0; }
  friend bool operator>(const Self& a, const Self& b) { return a - b > 0; }
  friend bool operator<=(const Self& a, const Self& b) { return a - b <= 0; }
  friend bool operator>=(const Self& a, const Self& b) { return a - b >= 0; }
};

/// A raw pointer may be null, in a call that only compiles or measures.
template <class Iterator>
void advance_by(Iterator& at, std::ptrdiff_t count) {
  if constexpr (std::is_pointer_v<Iterator>) {
    at = reinterpret_cast<Iterator>(reinterpret_cast<std::uintptr_t>(at) + count * sizeof(*at));
  } else {
    at += count;
  }
}

/// An iterator whose position is that of another, its base.
template <class Self, class Value, class Base>
class IteratorAdaptor : public IteratorFacade<Self, Value> {
 public:
  const Base& base() const { return m_base; }
  const Base& position() const { return m_base; }
  void advance(std::ptrdiff_t count) { advance_by(m_base, count); }

 private:
  friend Self;

  explicit IteratorAdaptor(Base base) : m_base(std::move(base)) {}

  Base m_base;
};

/// The value type of an iterator that only stores, and takes any type.
struct AnyValue {};

}  // namespace detail

template <class T>
class counting_iterator : public detail::IteratorFacade<counting_iterator<T>, T> {
 public:
  explicit counting_iterator(T value = T()) : m_value(value) {}

  T operator*() const { return m_value; }
  std::ptrdiff_t position() const { return static_cast<std::ptrdiff_t>(m_value); }
  void advance(std::ptrdiff_t count) { m_value = static_cast<T>(m_value + count); }
  detail::Operand operand() const {
    return detail::compose<T>(detail::adaptor::counting, detail::value_operand(m_value));
  }

 private:
  T m_value;
};

template <class T>
class constant_iterator : public detail::IteratorAdaptor<constant_iterator<T>, T, std::ptrdiff_t> {
 public:
  explicit constant_iterator(const T& value = T(), std::ptrdiff_t index = 0)
      : constant_iterator::IteratorAdaptor(index), m_value(value) {}

  T operator*() const { return m_value; }
  detail::Operand operand() const {
    return detail::compose<T>(detail::adaptor::constant, detail::value_operand(m_value));
  }

 private:
  T m_value;
};

template <class = void>
class discard_iterator
    : public detail::IteratorAdaptor<discard_iterator<>, detail::AnyValue, std::ptrdiff_t> {
 public:
  explicit discard_iterator(std::ptrdiff_t index = 0) : discard_iterator::IteratorAdaptor(index) {}

  detail::Operand operand() const { return detail::compose<void>(detail::adaptor::discard); }
};

template <class Function, class Base,
          class Value = typename detail::ResultOf<Function, detail::ValueOf<Base>>::Type>
class transform_iterator
    : public detail::IteratorAdaptor<transform_iterator<Function, Base, Value>, Value, Base> {
 public:
  transform_iterator(Base base, const Function& function)
      : transform_iterator::IteratorAdaptor(std::move(base)), m_function(function) {}

  const Function& functor() const { return m_function; }
  detail::Operand operand() const {
    return detail::compose<Value>(detail::adaptor::transform, this->base(), m_function);
  }

 private:
  Function m_function;
};

/// Stores function(value) in its base.
template <class Function, class Base>
class transform_output_iterator
    : public detail::IteratorAdaptor<transform_output_iterator<Function, Base>, detail::AnyValue,
                                     Base> {
 public:
  transform_output_iterator(Base base, const Function& function)
      : transform_output_iterator::IteratorAdaptor(std::move(base)), m_function(function) {}

  detail::Operand operand() const {
    return detail::compose<void>(detail::adaptor::transform_output, this->base(), m_function);
  }

 private:
  Function m_function;
};

/// Item i is items[indices[i]].
template <class Items, class Indices>
class permutation_iterator : public detail::IteratorAdaptor<permutation_iterator<Items, Indices>,
                                                            detail::ValueOf<Items>, Indices> {
 public:
  permutation_iterator(Items items, Indices indices)
      : permutation_iterator::IteratorAdaptor(std::move(indices)), m_items(std::move(items)) {}

  detail::Operand operand() const {
    return detail::compose<detail::ValueOf<Items>>(
        detail::adaptor::permutation, detail::Operand(detail::describe(m_items)).redirect(0),
        this->base());
  }

 private:
  Items m_items;
};

template <class Base>
class reverse_iterator
    : public detail::IteratorFacade<reverse_iterator<Base>, detail::ValueOf<Base>> {
 public:
  explicit reverse_iterator(Base base) : m_base(std::move(base)) {}

  const Base& base() const { return m_base; }
  std::reverse_iterator<Base> position() const { return std::reverse_iterator<Base>(m_base); }
  void advance(std::ptrdiff_t count) { detail::advance_by(m_base, -count); }
  detail::Operand operand() const {
    return detail::compose<detail::ValueOf<Base>>(detail::adaptor::reverse, m_base).redirect(-1);
  }

 private:
  Base m_base;
};

template <class Base>
struct detail::Describe<std::reverse_iterator<Base>> {
  static Operand operand(const std::reverse_iterator<Base>& iterator) {
    return hipjit::reverse_iterator<Base>(iterator.base()).operand();
  }
};

template <class Tuple>
class zip_iterator;

template <class... Bases>
class zip_iterator<tuple<Bases...>>
    : public detail::IteratorFacade<zip_iterator<tuple<Bases...>>,
                                    tuple<detail::ValueOf<Bases>...>> {
 public:
  zip_iterator(const tuple<Bases...>& bases) : m_bases(bases) {}

  const tuple<Bases...>& get_iterator_tuple() const { return m_bases; }
  const auto& position() const { return get<0>(m_bases); }
  void advance(std::ptrdiff_t count) {
    zip_function([&](const Bases&... bases) { m_bases = tuple<Bases...>((bases + count)...); })(
        m_bases);
  }
  detail::Operand operand() const {
    return zip_function([](const Bases&... bases) {
      return detail::compose<tuple<detail::ValueOf<Bases>...>>(detail::adaptor::zip, bases...);
    })(m_bases);
  }

 private:
  tuple<Bases...> m_bases;
};

template <class T>
counting_iterator<T> make_counting_iterator(T value) {
  return counting_iterator<T>(value);
}
template <class T>
constant_iterator<T> make_constant_iterator(T value, std::ptrdiff_t index = 0) {
  return constant_iterator<T>(value, index);
}
inline discard_iterator<> make_discard_iterator(std::ptrdiff_t index = 0) {
  return discard_iterator<>(index);
}
template <class Base, class Function>
transform_iterator<Function, Base> make_transform_iterator(Base base, const Function& function) {
  return {std::move(base), function};
}
template <class Base, class Function>
transform_output_iterator<Function, Base> make_transform_output_iterator(Base base,
                                                                         Function function) {
  return {std::move(base), function};
}
template <class Items, class Indices>
permutation_iterator<Items, Indices> make_permutation_iterator(Items items, Indices indices) {
  return {std::move(items), std::move(indices)};
}
template <class Base>
reverse_iterator<Base> make_reverse_iterator(Base base) {
  return reverse_iterator<Base>(std::move(base));
}
template <class... Bases>
zip_iterator<tuple<Bases...>> make_zip_iterator(const tuple<Bases...>& bases) {
  return bases;
}
template <class... Bases>
zip_iterator<tuple<Bases...>> make_zip_iterator(Bases... bases) {
  return tuple<Bases...>(bases...);
}

}  // namespace hipjit
