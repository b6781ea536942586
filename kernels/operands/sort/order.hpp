// What a sort knows about an order.
//
// Every order compares. Built-in orders and `by(...)` keys also give each item a prefix: an
// unsigned integer that never falls as items rise, so that items can be placed without comparing.
#pragma once

#include <hipjit/kernels/operands/encoding.hpp>
#include <hipjit/kernels/operands/operators.hpp>
#include <hipjit/kernels/operands/pointer.hpp>
#include <hipjit/portable/enums.hpp>

namespace hipjit::kernels::sort {

/// Bits of a type that has no encoding; so many that no sum of real widths reaches it.
inline constexpr long k_opaque = 1L << 32;

template <class T>
inline constexpr bool is_whole = meta::is_integer<T> || meta::is_plain_enum<T>;

template <class T>
inline constexpr long encoded_width = is_whole<T> || meta::is_float<T> ? 8 * sizeof(T) : k_opaque;
template <class A, class B>
inline constexpr long encoded_width<pair<A, B>> = encoded_width<A> + encoded_width<B>;
template <class... Ts>
inline constexpr long encoded_width<tuple<Ts...>> = (encoded_width<Ts> + ...);
template <class T, meta::Size count>
inline constexpr long encoded_width<array<T, count>> = encoded_width<T> * count;

/// Gathers the leading `width` bits of some keys' encodings.
template <class Prefix, int width>
struct PrefixWriter {
  Prefix prefix = 0;
  int room = width;

  template <bool descending, meta::Size part = 0, class T>
  HIPJIT_INLINE void append(const T& key) {
    if constexpr (meta::part_count<T> == 0) {
      constexpr int key_width = 8 * sizeof(T);
      const auto bits = static_cast<BitsOf<T>>(descending ? ~encode(key) : encode(key));
      const int taken = lesser(room, key_width);
      room -= taken;
      if (taken > 0) prefix |= static_cast<Prefix>(bits >> (key_width - taken)) << room;
    } else if constexpr (part < meta::part_count<T> && part < sizeof(Prefix)) {
      append<descending>(hipjit::get<part>(key));
      append<descending, part + 1>(key);
    }
  }
};

/// What follows from the width of the whole encoding, and the type of its first key.
template <long full_width, class First>
struct PrefixTraits {
  static constexpr bool has_prefix = full_width < k_opaque;
  /// Items with the same prefix are equivalent.
  static constexpr bool prefix_decides = full_width <= 64;
  static constexpr int prefix_width = prefix_decides ? full_width : 64;
  using Prefix = meta::If<prefix_width <= 32, unsigned, unsigned long>;
  static constexpr Prefix greatest_prefix = ~Prefix{0} >> (8 * sizeof(Prefix) - prefix_width);

  /// No code of the user's computes the prefix, so it is certain to be the same every time.
  static constexpr bool is_built_in = false;
  static constexpr bool starts_with_float = meta::is_float<First>;

  /// The first key's value, negated if it descends. It never falls as the prefix rises.
  static HIPJIT_INLINE float leading_value(Prefix prefix) {
    return decode_float<First>(
        static_cast<BitsOf<First>>(prefix >> (prefix_width - 8 * sizeof(First))));
  }
};

template <class Key, class Compare, class = void>
struct Order : PrefixTraits<k_opaque, Key> {
  /// Equivalent keys have the same bits, so their order cannot be seen.
  static constexpr bool ties_are_identical = false;

  Compare compare;

  HIPJIT_INLINE Order(const Compare& comparator) : compare(comparator) {}

  HIPJIT_INLINE bool operator()(const Key& a, const Key& b) const {
    return static_cast<bool>(compare(a, b));
  }
};

template <class Key, bool descending>
struct BuiltInOrder : PrefixTraits<encoded_width<Key>, Key> {
  using Traits = PrefixTraits<encoded_width<Key>, Key>;
  static constexpr bool is_built_in = true;
  static constexpr bool ties_are_identical = is_whole<Key> && sizeof(Key) <= 8;

  template <class Compare>
  HIPJIT_INLINE BuiltInOrder(const Compare& /*compare*/) {}

  HIPJIT_INLINE bool operator()(const Key& a, const Key& b) const {
    const Key& first = descending ? b : a;
    const Key& second = descending ? a : b;
    // The same order, spelled so that it compiles to no branch.
    if constexpr (meta::is_float<Key>) return !(first >= second) & !is_nan(first);
    return ordered_before(first, second);
  }
  HIPJIT_INLINE typename Traits::Prefix prefix(const Key& key) const {
    PrefixWriter<typename Traits::Prefix, Traits::prefix_width> writer;
    writer.template append<descending>(key);
    return writer.prefix;
  }
  /// Only if ties are identical.
  HIPJIT_INLINE Key key_of(typename Traits::Prefix prefix) const {
    return bit_cast<Key>(static_cast<BitsOf<Key>>((descending ? ~prefix : prefix) ^ encode(Key())));
  }
};

template <class Key, class T>
struct Order<Key, less<T>, meta::If<meta::one_of<T, void, Key>, void, int>>
    : BuiltInOrder<Key, false> {
  using BuiltInOrder<Key, false>::BuiltInOrder;
};
template <class Key, class T>
struct Order<Key, greater<T>, meta::If<meta::one_of<T, void, Key>, void, int>>
    : BuiltInOrder<Key, true> {
  using BuiltInOrder<Key, true>::BuiltInOrder;
};

/// Compares numbers by some bits of their encodings.
struct ByBits {
  unsigned long mask;

  template <class T>
  HIPJIT_INLINE bool operator()(const T& a, const T& b) const {
    return (encode(a) & mask) < (encode(b) & mask);
  }
};

template <class Key>
struct Order<Key, ByBits> : PrefixTraits<8 * sizeof(Key), unsigned> {
  using Prefix = typename PrefixTraits<8 * sizeof(Key), unsigned>::Prefix;
  static constexpr bool is_built_in = true;
  static constexpr bool ties_are_identical = false;

  Prefix mask;

  HIPJIT_INLINE Order(const ByBits& bits) : mask(static_cast<Prefix>(bits.mask)) {}

  HIPJIT_INLINE bool operator()(const Key& a, const Key& b) const { return prefix(a) < prefix(b); }
  HIPJIT_INLINE Prefix prefix(const Key& key) const { return encode(key) & mask; }
};

template <class Item, class Field>
using FieldType =
    meta::Plain<decltype(meta::declval<const Field&>().key(meta::declval<const Item&>()))>;

template <class Item, class First, class... Rest>
struct FieldTraits : PrefixTraits<(encoded_width<FieldType<Item, First>> + ... +
                                   encoded_width<FieldType<Item, Rest>>),
                                  FieldType<Item, First>> {};

template <class Key, class... Fields>
struct Order<Key, By<Fields...>> : FieldTraits<Key, Fields...> {
  using Traits = FieldTraits<Key, Fields...>;
  static constexpr bool ties_are_identical = false;

  By<Fields...> by;

  HIPJIT_INLINE Order(const By<Fields...>& fields) : by(fields) {}

  HIPJIT_INLINE bool operator()(const Key& a, const Key& b) const { return by(a, b); }
  HIPJIT_INLINE typename Traits::Prefix prefix(const Key& key) const {
    return prefix(key, meta::IndicesBelow<sizeof...(Fields)>{});
  }
  template <meta::Size... fields>
  HIPJIT_INLINE typename Traits::Prefix prefix(const Key& key,
                                               meta::Indices<fields...> /*all*/) const {
    PrefixWriter<typename Traits::Prefix, Traits::prefix_width> writer;
    (writer.template append<Fields::descending>(get<fields>(by.keys).key(key)), ...);
    return writer.prefix;
  }
};

/// Orders positions by the items there, for items that are too large to move more than once.
template <class Items, class Direct>
struct IndirectOrder : Direct {
  static constexpr bool is_built_in = false;
  static constexpr bool ties_are_identical = false;

  Items items;

  HIPJIT_INLINE bool operator()(Index a, Index b) const {
    return Direct::operator()(items.at(a), items.at(b));
  }
  HIPJIT_INLINE typename Direct::Prefix prefix(Index index) const {
    return Direct::prefix(items.at(index));
  }
};

/// `items` is None, unless the keys are positions in it.
template <class Key, class Compare, class Items>
HIPJIT_INLINE auto order_for(const Compare& compare, const Items& items) {
  if constexpr (is_none<Items>) {
    return Order<Key, Compare>(compare);
  } else {
    return IndirectOrder<Items, Order<typename Items::Value, Compare>>{compare, items};
  }
}

}  // namespace hipjit::kernels::sort

namespace hipjit::kernels {

template <int width>
HIPJIT_INLINE sort::ByBits make_by_bits(int first) {
  return {~0UL >> (64 - width) << first};
}

}  // namespace hipjit::kernels
