// How a call describes its iterators, operators and values to the library.
//
// An operand is a tree, stored parent first. Its nodes say what code to generate, and so choose the
// kernel. Its words are the values, which become kernel arguments and compile nothing.
#pragma once

#include <hipjit/detail/operator_checks.hpp>
#include <hipjit/device_ptr.hpp>
#include <hipjit/portable/iterators.hpp>
#include <hipjit/type.hpp>

#include <cstdint>
#include <functional>
#include <memory>

namespace hipjit::detail {

/// The one copy of `text`, which lives forever: equal texts compare equal as pointers.
HIPJIT_API const char* intern(std::string_view text);

/// The function kernels::make_<name>(), which builds an iterator or operator in device code.
struct Adaptor {
  const char* name;
  const char* header;  ///< Beneath hipjit/.
};

/// Those that the public headers use. The library defines one for each such function.
namespace adaptor {
HIPJIT_API extern const Adaptor argument, ascending, binary, by, compare_either, constant, counting,
    descending, descents, discard, either_output, empty_functor, functor, even_bins,
    even_integer_bins, first_of_either, flagged, flagged_heads, literal, nullary, on_keys,
    permutation, random, replacing_output, reverse, second_of_either, set_members, set_output,
    shifted, shuffled_indices, transform, transform_input_output, transform_output, unary, zip,
    zip_function;
}  // namespace adaptor

enum class Role : std::uint16_t {
  value,       ///< A kernel argument of `type`.
  address,     ///< A kernel argument that points to `type`; `number` is 1 if to const.
  apply,       ///< The Adaptor named `text`, given `type` or else a `number` that is not 0.
  builtin,     ///< The functor whose Builtin is `number`, for `type` if there is one.
  expression,  ///< The user's `text`, over a, b and c, whose result is converted to `type` if any.
  lambda,      ///< The user's `text`: a parameter list and a body.
  // The children of an expression or a lambda:
  state,      ///< Its child is visible by the name `text`.
  helper,     ///< `text` is code that precedes the operator.
  alias,      ///< `type` is visible by the name `text`.
  parameter,  ///< The `type` of a lambda's parameter `number`, or with -1 of its result.
  context,    ///< `type` has the shared code that the text needs, and where the host saw it.
  // Anywhere:
  include,   ///< Generates nothing but #include <hipjit/`text`>.
  constant,  ///< A value of a kernel's config: `number`, as the enum `type` if there is one.
};

struct Node {
  const char* text;  ///< Interned, a literal in the library, or held by the Operand.
  const Type* type;
  Role role;
  std::uint16_t children;
  std::int32_t number;
};

/// Memory that an operand points to; it decides which device runs the call.
struct Place {
  const void* address;
  Backend* backend;  ///< Null if it has to be looked up.
  const Type* type;
  /// 1 if item i is address[i], -1 if address[-1 - i], 0 if it could be anywhere.
  std::ptrdiff_t direction;
  Extent extent;
};

/// A vector of trivial values that allocates only when it outgrows `inline_count`.
template <class T, std::uint32_t inline_count>
class SmallList {
 public:
  SmallList() {}  // NOLINT(modernize-use-equals-default): leaves the storage uninitialised.
  SmallList(const SmallList& other) { append(other.begin(), other.size()); }
  SmallList& operator=(const SmallList& other) {
    if (this != &other) {
      m_size = 0;
      append(other.begin(), other.size());
    }
    return *this;
  }
  ~SmallList() { delete[] m_heap; }

  std::uint32_t size() const { return m_size; }
  T* begin() { return m_heap ? m_heap : m_inline; }
  const T* begin() const { return m_heap ? m_heap : m_inline; }
  T* end() { return begin() + m_size; }
  const T* end() const { return begin() + m_size; }

  /// Adds `count` uninitialised values and returns the first.
  T* grow(std::uint32_t count) {
    if (__builtin_expect(m_size + count > m_capacity, 0)) reserve(2 * (m_size + count));
    return begin() + std::exchange(m_size, m_size + count);
  }
  void append(const T* values, std::uint32_t count) {
    T* const to = grow(count);
    for (std::uint32_t i = 0; i < count; ++i) copy_words(to[i], values[i]);
  }

 private:
  /// What is copied has just been written, and a load that spans two such stores has to wait.
  static void copy_words(T& to, const T& from) {
    using Word [[gnu::may_alias]] = std::uint64_t;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < sizeof(T); at += 8)
      *reinterpret_cast<Word*>(reinterpret_cast<char*>(&to) + at) =
          *reinterpret_cast<const volatile Word*>(reinterpret_cast<const char*>(&from) + at);
  }

  __attribute__((noinline)) void reserve(std::uint32_t capacity) {
    T* const larger = new T[capacity];
    __builtin_memcpy(larger, begin(), m_size * sizeof(T));
    delete[] std::exchange(m_heap, larger);
    m_capacity = capacity;
  }

  T* m_heap = nullptr;
  std::uint32_t m_size = 0;
  std::uint32_t m_capacity = inline_count;
  T m_inline[inline_count];
};

class HIPJIT_API Operand {
 public:
  Operand();
  Operand(const Operand& other);
  Operand& operator=(const Operand& other);
  ~Operand();

  /// A value of `type`, copied from `bytes`.
  static Operand value(const Type& type, const void* bytes);
  /// A raw pointer, as an operator's state.
  static Operand address(const Type& type, const void* pointer, bool is_const,
                         Backend* backend = nullptr);
  /// The iterator over memory.
  static Operand pointer(const Type& type, const void* pointer, Backend* backend = nullptr,
                         Extent extent = {});
  /// The adaptor's result for the children that add() appends. `item` is the type that it yields
  /// if it is an iterator. A `number` other than 0 is its template argument.
  static Operand apply(const Adaptor& adaptor, const Type* item = nullptr, int number = 0);
  static Operand leaf(const Node& node);
  /// A leaf of the user's code. Unlike an interned text, it is freed once nothing refers to it.
  static Operand code(Role role, std::string_view text, const Type* type = nullptr);

  /// Appends a child to the root.
  Operand& add(const Operand& child);
  /// The same for a child that is one node, and for one that is an argument of one word.
  Operand& add(const Node& leaf) {
    ++m_nodes.begin()->children;
    *m_nodes.grow(1) = leaf;
    return *this;
  }
  Operand& add(const Node& argument, std::uint64_t word) {
    *m_words.grow(1) = word;
    return add(argument);
  }
  /// Lets each of this iterator's ranges start anywhere, as long as its array has enough items.
  Operand& allow_shifts();
  /// Says that this iterator's items are used in reverse (-1) or in any order (0).
  Operand& redirect(int direction);

  bool empty() const { return m_nodes.size() == 0; }
  const Node& root() const { return *m_nodes.begin(); }
  /// What the root is: `op.is(Builtin::plus)`, `iterator.is(adaptor::pointer)`.
  bool is(Builtin op) const {
    return !empty() && root().role == Role::builtin && root().number == static_cast<int>(op);
  }
  bool is(const Adaptor& adaptor) const {
    return !empty() && root().role == Role::apply && root().text == adaptor.name;
  }
  /// A copy of one of the root's children, which knows no item type or places.
  Operand child(unsigned index) const;

  /// What an iterator yields; null for one that takes any type, and for other operands.
  const Type* item() const { return m_item; }
  Operand& set_item(const Type* item);
  /// Where a plain iterator over memory points; null for any other operand.
  void* contiguous() const;

  const SmallList<Node, 28>& nodes() const { return m_nodes; }
  const SmallList<std::uint64_t, 20>& words() const { return m_words; }
  const SmallList<Place, 4>& places() const { return m_places; }
  /// Keeps the nodes' texts alive, and so their addresses distinct. Null if all live forever.
  const std::shared_ptr<const void>& texts() const { return m_texts; }

 private:
  SmallList<Node, 28> m_nodes;
  SmallList<std::uint64_t, 20> m_words;
  SmallList<Place, 4> m_places;
  const Type* m_item = nullptr;
  std::shared_ptr<const void> m_texts;
};

/// Throws if the iterator is known not to have `count` items.
HIPJIT_API void require_range(const Operand& iterator, std::int64_t count);

/// The iterator that yields op(item). `item` is what the host takes that to be, or null.
HIPJIT_API Operand transformed(const Operand& items, const Operand& op, const Type* item);

/// A plain value; a pointer or device_ptr arrives as a raw pointer.
template <class T>
Operand value_operand(const T& value) {
  return Operand::value(type_of<T>(), &value);
}
template <class T>
Operand value_operand(T* pointer) {
  if constexpr (std::is_void_v<T>) {
    return Operand::address(named_type("void"), pointer, std::is_const_v<T>);
  } else {
    return Operand::address(type_of<T>(), pointer, std::is_const_v<T>);
  }
}
template <class T>
Operand value_operand(const device_ptr<T>& pointer) {
  return Operand::address(type_of<T>(), pointer.get(), std::is_const_v<T>, pointer.known_backend());
}

template <class T>
Operand value_operand(const device_reference<T>& element) {
  return value_operand(element.get());
}

template <class T>
const Type* type_if_any() {
  if constexpr (std::is_void_v<T>) {
    return nullptr;
  } else {
    return &type_of<T>();
  }
}

/// The functor for operands of `type`, or with null for any.
inline Operand builtin(Builtin op, const Type* type = nullptr) {
  return Operand::leaf({nullptr, type, Role::builtin, 0, static_cast<int>(op)});
}

/// The operator that calls a shared function.
HIPJIT_API const Operand& function_operand(const void* address, int unit);

/// Specialise this, or give a class `Operand operand() const`, to make it an iterator or operator.
/// What is neither must be a shared functor.
template <class T, class = void>
struct Describe {
  using IsSharedFunctor = void;

  static Operand blank_operand() { return operand(blank<T>()); }
  static Operand operand(const T& functor) {
    static_assert(
        may_be_shared<T>(),
        "hipjit cannot run this functor or iterator on a device. Define a functor inside "
        "HIPJIT_SHARED(...) or in a header that HIPJIT_SHARE_HEADER names, and write a lambda "
        "as HIPJIT_LAMBDA(captures, (parameters) { ... }). An iterator must be a pointer or one of "
        "hipjit's");
    static_assert(!std::is_polymorphic_v<T>,
                  "hipjit cannot pass a device a functor with virtual functions");
    HIPJIT_LIST_OPERATOR(Describe, T);
    static const Type* const type = shared_type(typeid(T), this_unit(), sizeof(T), alignof(T));
    if (!type) refuse_unshared(typeid(T));
    if (std::is_empty_v<T> && sizeof(T) == 1)
      return Operand::leaf({adaptor::empty_functor.name, type, Role::apply, 0, 0});
    return Operand::apply(adaptor::functor).add(Operand::value(*type, std::addressof(functor)));
  }
};

/// A class that derives from a built-in functor is not one.
template <class Op, class = void>
inline constexpr bool is_builtin = false;
template <class Op>
inline constexpr bool is_builtin<Op, decltype(void(Op::k_builtin))> =
    std::is_same_v<Op, typename Op::Self>;

template <class T>
decltype(auto) describe(const T& object) {
  return Describe<std::decay_t<const T>>::operand(object);
}

template <class T>
struct Describe<T, decltype(void(std::declval<const T&>().operand()))> {
  static decltype(auto) operand(const T& object) { return object.operand(); }
};
template <class T>
struct Describe<T*> {
  static Operand operand(T* pointer) {
    if constexpr (std::is_function_v<T>) {
      return function_operand(reinterpret_cast<const void*>(pointer), this_unit());
    } else {
      return Operand::pointer(type_of<T>(), pointer);
    }
  }
};
template <class T>
struct Describe<device_ptr<T>> {
  static Operand operand(const device_ptr<T>& pointer) {
    return Operand::pointer(type_of<T>(), pointer.get(), pointer.known_backend(), pointer.extent());
  }
};

// The iterators of std::vector and host_vector.
#if defined(__GLIBCXX__)
template <class T, class Container>
struct Describe<__gnu_cxx::__normal_iterator<T*, Container>> {
  static Operand operand(__gnu_cxx::__normal_iterator<T*, Container> at) {
    return describe(at.base());
  }
};
#elif defined(_LIBCPP_VERSION)
template <class T>
struct Describe<std::__wrap_iter<T*>> {
  static Operand operand(std::__wrap_iter<T*> at) { return describe(at.base()); }
};
#endif

template <class T>
struct Describe<T, std::enable_if_t<is_builtin<T>>> {
  static Operand operand(const T&) {
    return builtin(T::k_builtin, type_if_any<typename T::Operand>());
  }
};

#define HIPJIT_STANDARD_FUNCTOR(unused, name)                                      \
  template <class T>                                                               \
  struct Describe<std::name<T>> {                                                  \
    using Equivalent = hipjit::name<T>;                                            \
    static Operand operand(const std::name<T>&) { return describe(Equivalent{}); } \
  };
HIPJIT_FOR_EACH(HIPJIT_STANDARD_FUNCTOR, , plus, minus, multiplies, divides, modulus, negate,
                bit_and, bit_or, bit_xor, logical_and, logical_or, logical_not, equal_to,
                not_equal_to, less, greater, less_equal, greater_equal)
#undef HIPJIT_STANDARD_FUNCTOR

/// The adaptor's result for `parts`, each an iterator or an operator. An iterator yields Items.
template <class Item, class... Parts>
Operand compose(const Adaptor& adaptor, const Parts&... parts) {
  Operand result = Operand::apply(adaptor, type_if_any<Item>());
  (result.add(describe(parts)), ...);
  return result;
}
template <>
struct Describe<Operand> {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): used within the same expression.
  static const Operand& operand(const Operand& itself) { return itself; }
};

}  // namespace hipjit::detail
