#include <algorithm>
#include <charconv>

#include "algorithms/codegen/source.hpp"
#include "algorithms/codegen/user_text.hpp"
#include "support/format.hpp"

namespace hipjit {
namespace {

/// Takes the number at the start of `rest`, after `skipped` characters; 0 if there is none.
std::size_t take_number(std::string_view& rest, std::size_t skipped) {
  rest.remove_prefix(std::min(skipped, rest.size()));
  std::size_t number = 0;
  rest.remove_prefix(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr -
                     rest.data());
  return number;
}

bool is_error(const std::string& line) {
  return contains(line, "error: ") || contains(line, "error   : ");
}

/// The error's own words, without the scopes that were generated around the user's names.
std::string message_of(std::string_view line) {
  line.remove_prefix(line.find("error"));
  std::string message =
      replace_all(replace_all(line, "hipjit_user::", ""), "hipjit::kernels::", "");
  for (std::size_t at = 0; (at = message.find("scope_", at)) != std::string::npos;) {
    const std::size_t end = message.find_first_not_of("0123456789abcdef", at + 6);
    if (end != std::string::npos && message.compare(end, 2, "::") == 0) {
      message.erase(at, end + 2 - at);
    } else {
      ++at;
    }
  }
  constexpr std::size_t k_longest = 400;
  return message.size() > k_longest ? message.substr(0, k_longest) + "..." : message;
}

}  // namespace

std::string explain_failure(const KernelSpec& kernel, std::string_view log) {
  const auto& nodes = kernel.tree().nodes();
  const Strings lines = split(log, "\n");
  const auto error = std::ranges::find_if(lines, is_error);
  if (error == lines.end()) return std::string(log);
  // NVRTC names the types on a line of their own.
  const bool has_detail = error + 1 != lines.end() && contains(error[1], " types are: ");
  const std::string message =
      message_of(has_detail ? format("{}; {}", *error, trim(error[1])) : *error);

  // Clang writes operator_3:LINE:COLUMN. NVRTC writes operator_3(LINE), or "line LINE of
  // operator_3".
  for (auto line = error; line != lines.end() && (line == error || !is_error(*line)); ++line) {
    const std::size_t at = line->find("operator_");
    if (at == std::string::npos) continue;
    std::string_view rest = std::string_view(*line).substr(at);
    const std::size_t index = take_number(rest, 9);
    if (index == 0 || index >= nodes.size() || !nodes.begin()[index].text) continue;
    const std::size_t number = std::max<std::size_t>(take_number(rest, 1), 1);
    const std::size_t column = rest.starts_with(':') ? take_number(rest, 1) : 0;
    return format("operator:{}:{} {}\n{}", number, column > 0 ? format("{}:", column) : "", message,
                  excerpt(without_byte_order_mark(nodes.begin()[index].text), number, column));
  }

  std::string explanation = format("cannot compile {} for these types and operators: {}",
                                   kernel.tree().root().text, message);
  for (const Node& node : nodes) {
    if (node.role == Role::expression || node.role == Role::lambda)
      explanation += "\n" + excerpt(node.text, 1, 0);
  }
  return explanation;
}

}  // namespace hipjit
