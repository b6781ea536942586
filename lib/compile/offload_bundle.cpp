#include "compile/offload_bundle.hpp"

#include "support/serialize.hpp"
#include "support/text.hpp"

namespace hipjit {

bool runs_on(std::string_view built_for, std::string_view device) {
  const Strings offered = split(device, ":");
  return std::ranges::all_of(split(built_for, ":"),
                             [&](const std::string& part) { return has(offered, part); });
}

std::optional<std::string_view> unbundle(std::string_view bundle, std::string_view target) {
  Decoder header(bundle.substr(k_offload_bundle_magic.size()));
  for (auto count = header.next<std::uint64_t>(); count > 0; --count) {
    const auto offset = header.next<std::uint64_t>();
    const auto size = header.next<std::uint64_t>();
    const auto id = header.next<std::string_view>();
    if (offset > bundle.size() || size > bundle.size() - offset) {
      fail(ErrorKind::invalid_argument, "the offload bundle is truncated");
    }
    const size_t processor = id.find("-gfx");
    if (processor != std::string_view::npos && runs_on(id.substr(processor + 1), target))
      return bundle.substr(offset, size);
  }
  return std::nullopt;
}

}  // namespace hipjit
