#pragma once

#include <algorithm>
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

/// Pointers into `strings`, for C interfaces.
std::vector<const char*> c_strings(const Strings& strings);

inline bool is_identifier_character(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// The run of identifier characters that `text` starts with.
std::string_view leading_identifier(std::string_view text);

/// Removes the first line from `text` and returns it, without its line feed.
std::string_view take_line(std::string_view& text);

inline bool has(const Strings& list, std::string_view item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

}  // namespace hipjit
