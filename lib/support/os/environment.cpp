#include "support/os/environment.hpp"

#include <cpuid.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "support/error.hpp"

namespace hipjit {

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::uint64_t parse_quantity(const std::string& value, const std::string& what) {
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  std::string unit = rest;
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::toupper(c); });
  int shift = 0;
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    const bool matches = unit == prefix || unit == prefix + "B" || unit == prefix + "IB";
    if (matches && error == std::errc() && number > 0 && number <= UINT64_MAX >> shift) {
      return number << shift;
    }
    shift += 10;
  }
  fail(ErrorKind::invalid_argument,
       "{} is '{}', but must be a positive whole number, optionally with K, M, G or T", what,
       value);
}

std::optional<std::uint64_t> environment_quantity(const char* name) {
  const auto value = environment(name);
  if (!value) return std::nullopt;
  return parse_quantity(*value, name);
}

const std::array<unsigned, 6>& processor_features() {
  static const auto features = [] {
    unsigned unused = 0;
    std::array<unsigned, 6> words{};
    __get_cpuid(1, words.data(), &unused, &words[1], &words[2]);
    __get_cpuid_count(7, 0, &unused, &words[3], &words[4], &words[5]);
    return words;
  }();
  return features;
}

}  // namespace hipjit
