#include "target/target.hpp"

namespace hipjit {

Platform Target::platform() const {
  if (m_text == "cpu" || m_text.starts_with("cpu:")) return Platform::cpu;
  if (m_text.starts_with("sm_") || m_text.starts_with("compute_")) return Platform::nvidia;
  return Platform::amd;
}

std::string Target::processor() const {
  return is_amd() ? m_text.substr(0, m_text.find(':')) : m_text;
}

Strings Target::features() const { return split(m_text.substr(processor().size()), ":"); }

const Architecture& Target::architecture() const {
  std::string name = processor();
  const char* relative = "gfx1030";
  if (is_cpu()) {
    relative = name == "cpu:wave64" ? "gfx90a" : "sm_90";
  } else if (is_nvidia()) {
    const size_t digits = name.find('_') + 1;
    name = "sm_" + name.substr(digits, name.find_first_not_of("0123456789", digits) - digits);
    relative = "sm_86";
  } else if (!name.starts_with("gfx1")) {
    relative = "gfx900";
  }
  const Architecture* row = find_architecture(name);
  return row != nullptr ? *row : *find_architecture(relative);
}

bool Target::runs_on(const Target& device) const {
  const Architecture* row = find_architecture(device.processor());
  const bool covers = row != nullptr && !row->generic.empty() && row->generic == processor();
  const Strings offered = device.features();
  return (covers || processor() == device.processor()) &&
         std::ranges::all_of(features(), [&](const auto& wanted) { return has(offered, wanted); });
}

}  // namespace hipjit
