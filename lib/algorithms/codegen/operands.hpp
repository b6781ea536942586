// Operands that the algorithms build for themselves, and questions about the caller's.
#pragma once

#include <hipjit/detail/operand.hpp>

#include <bit>

#include "algorithms/codegen/adaptors.hpp"
#include "algorithms/codegen/builtins.hpp"

namespace hipjit {

using detail::builtin;
using detail::Node;
using detail::Operand;
using detail::Role;

/// Appends a child: an Operand, a number, or a pointer, which arrives raw.
template <class T>
void add_argument(Operand& parent, const T& child) {
  if constexpr (std::is_same_v<T, Operand>) {
    parent.add(child);
  } else if constexpr (std::is_pointer_v<T>) {
    using Pointee = std::remove_pointer_t<T>;
    static const Node node = detail::value_operand(static_cast<Pointee*>(nullptr)).root();
    parent.add(node, reinterpret_cast<std::uintptr_t>(child));
  } else {
    static_assert(std::is_integral_v<T> && std::endian::native == std::endian::little);
    parent.add({nullptr, &type_of<T>(), Role::value, 0, 0}, static_cast<std::uint64_t>(child));
  }
}

/// kernels::make_<name>(children...).
template <class... Children>
Operand applied(const Adaptor& adaptor, const Type* item, const Children&... children) {
  Operand result = Operand::apply(adaptor, item);
  (add_argument(result, children), ...);
  return result;
}

/// kernels::make_<name><type>(children...).
template <class... Children>
Operand applied_as(const Adaptor& adaptor, const Type& type, const Children&... children) {
  Operand result = Operand::leaf({adaptor.name, &type, Role::apply, 0, 0});
  (add_argument(result, children), ...);
  return result;
}

/// Arrives as kernels::None.
inline Operand none() { return Operand::apply(adaptor::none); }
inline Operand or_none(const Operand& operand) { return operand.empty() ? none() : operand; }
/// The value of `type` whose bytes are all zero.
Operand zero_of(const Type& type);
/// 0, 1, 2... as `type`, an integer.
Operand counting(const Type& type);
/// Converts each item of an iterator to `type`.
Operand converted(const Operand& iterator, const Type& type);

/// The iterator `offset` items further on.
inline Operand shifted(const Operand& iterator, std::int64_t offset) {
  return applied(adaptor::shifted, iterator.item(), iterator, offset);
}

/// The node after `node` and all that lies beneath it.
const Node* skip(const Node* node);
/// The words of arguments that the node itself takes.
std::uint32_t word_count(const Node& node);

/// The type that an input iterator yields. Throws for one that only stores.
const Type& item_type(const Operand& iterator);

/// A byte of the place's first item. A reversed range starts just before its pointer.
inline const void* first_byte(const detail::Place& place) {
  return static_cast<const char*>(place.address) - (place.direction < 0 ? 1 : 0);
}

/// How many items the iterator's arrays are known to have, or else more than any range has.
std::int64_t room_in(const Operand& iterator);
std::int64_t room_in(const detail::Place& place);

/// The bytes that loading or storing one item moves in the iterator's widest and narrowest arrays.
/// All are the item's own size, or 1, if it has no array.
struct ItemBytes {
  std::size_t widest, narrowest, total;
};
ItemBytes item_bytes(const Operand& iterator);

/// How many consecutive items of `size` bytes make whole 16-byte accesses; 1 if too many.
int run_length(std::size_t size);

}  // namespace hipjit
