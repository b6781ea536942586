#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hipjit {

using Strings = std::vector<std::string>;

/// The non-empty pieces of `text` between any of the `separators`.
Strings split(std::string_view text, std::string_view separators);
std::string join(const Strings& pieces, std::string_view separator);
std::string_view trim(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
std::string_view without_byte_order_mark(std::string_view text);

/// `text` as a C string literal, quotes included.
std::string c_string_literal(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace hipjit
