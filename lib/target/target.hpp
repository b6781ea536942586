// What code is compiled for.
//
//   target   amd | nvidia | "cpu" | "cpu:wave32" | "cpu:wave64"
//   amd      processor (":" feature ("+" | "-"))*     gfx90a:xnack-, gfx11-generic
//   nvidia   ("sm_" | "compute_") digits [letter]     sm_90a, compute_80
//
// Any text makes a Target, because only the toolchain knows which processors exist: what is not
// NVIDIA's or the CPU's goes to AMD's compiler to judge. Keys and stored formats hold the text.
#pragma once

#include <tuple>

#include "support/format.hpp"
#include "support/text.hpp"
#include "target/architectures.hpp"

namespace hipjit {

class Target {
 public:
  Target() = default;
  Target(std::string text) : m_text(std::move(text)) {}
  Target(std::string_view text) : m_text(text) {}
  Target(const char* text) : m_text(text) {}

  const std::string& text() const { return m_text; }
  bool empty() const { return m_text.empty(); }

  Platform platform() const;
  bool is_amd() const { return platform() == Platform::amd; }
  bool is_nvidia() const { return platform() == Platform::nvidia; }
  bool is_cpu() const { return platform() == Platform::cpu; }

  /// The text without AMD's features: "gfx90a", "sm_90a" or "cpu:wave64".
  std::string processor() const;

  /// AMD's features as they were written, such as "xnack-".
  Strings features() const;

  /// The processor's row. One that the table lacks gets the row of a modest relative, and a CPU
  /// target that of the GPU whose limits it has: gfx90a for cpu:wave64, and otherwise sm_90.
  const Architecture& architecture() const;

  /// Whether code built for this target runs on `device`: the processor is the same or a generic
  /// one that covers it, and every feature that the code sets, the device sets alike.
  bool runs_on(const Target& device) const;

  auto operator<=>(const Target&) const = default;
  static auto fields(auto& self) { return std::tie(self.m_text); }

 private:
  std::string m_text;
};

}  // namespace hipjit

template <>
struct fmt::formatter<hipjit::Target> {
  static constexpr auto parse(format_parse_context& context) { return context.begin(); }
  static auto format(const hipjit::Target& target, format_context& context) {
    return std::copy(target.text().begin(), target.text().end(), context.out());
  }
};
