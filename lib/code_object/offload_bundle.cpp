#include "code_object/offload_bundle.hpp"

#include "compile/request.hpp"
#include "support/serialize.hpp"
#include "support/text.hpp"

namespace hipjit {

bool runs_on(std::string_view built_for, std::string_view device) {
  const Strings offered = split(device, ":");
  return std::ranges::all_of(split(built_for, ":"),
                             [&](const std::string& part) { return has(offered, part); });
}

std::string offload_id(std::string_view target) {
  constexpr const char* k_prefixes[] = {"hipv4-amdgcn-amd-amdhsa", "cuda-nvptx64-nvidia-cuda",
                                        "hipjit-x86_64-unknown-linux"};
  return format("{}--{}", k_prefixes[static_cast<int>(platform_of(target))], target);
}

std::string make_offload_bundle(std::vector<OffloadEntry> entries, std::string_view host) {
  constexpr size_t k_alignment = 4096;
  entries.insert(entries.begin(), {"host-x86_64-unknown-linux", host});
  std::string header = std::string(k_offload_bundle_magic) + encode(std::uint64_t{entries.size()});
  size_t header_size = header.size();
  for (const OffloadEntry& entry : entries)
    header_size += 3 * sizeof(std::uint64_t) + entry.id.size();
  std::string bundle(header_size, '\0');
  for (const OffloadEntry& entry : entries) {
    bundle.resize((bundle.size() + k_alignment - 1) / k_alignment * k_alignment);
    header += encode(std::uint64_t{bundle.size()}, std::uint64_t{entry.contents.size()}, entry.id);
    bundle += entry.contents;
  }
  return bundle.replace(0, header_size, header);
}

std::vector<OffloadEntry> offload_entries(std::string_view bundle) {
  if (!is_offload_bundle(bundle)) fail(ErrorKind::invalid_argument, "it is not an offload bundle");
  Decoder header(bundle.substr(k_offload_bundle_magic.size()));
  std::vector<OffloadEntry> entries;
  for (auto count = header.next<std::uint64_t>(); count > 0; --count) {
    const auto offset = header.next<std::uint64_t>();
    const auto size = header.next<std::uint64_t>();
    auto id = header.next<std::string>();
    if (offset > bundle.size() || size > bundle.size() - offset) {
      fail(ErrorKind::invalid_argument, "the offload bundle is truncated");
    }
    entries.push_back({std::move(id), bundle.substr(offset, size)});
  }
  return entries;
}

std::optional<std::string_view> unbundle(std::string_view bundle, std::string_view target) {
  for (const auto& [id, contents] : offload_entries(bundle)) {
    const size_t processor = id.find("-gfx");
    if (processor != std::string::npos && runs_on(id.substr(processor + 1), target))
      return contents;
  }
  return std::nullopt;
}

}  // namespace hipjit
