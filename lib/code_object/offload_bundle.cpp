#include "code_object/offload_bundle.hpp"

#include "support/serialize.hpp"
#include "support/text.hpp"

namespace hipjit {

std::string offload_id(const Target& target) {
  constexpr const char* k_prefixes[] = {"hipv4-amdgcn-amd-amdhsa", "cuda-nvptx64-nvidia-cuda",
                                        "hipjit-x86_64-unknown-linux"};
  return format("{}--{}", k_prefixes[static_cast<int>(target.platform())], target);
}

Target target_in(std::string_view triple_and_target) {
  const size_t dash = triple_and_target.find("-gfx");
  return dash == std::string_view::npos ? Target() : triple_and_target.substr(dash + 1);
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
  if (!bundle.starts_with(k_offload_bundle_magic))
    fail(ErrorKind::invalid_argument, "it is not an offload bundle");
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

std::optional<std::string> unbundle(std::string_view bundle, const Target& target) {
  const bool is_compressed = bundle.starts_with(k_compressed_bundle_magic);
  const std::string unpacked = is_compressed ? decompress_bundle(bundle) : "";
  std::optional<std::string> generic;
  for (const auto& [id, contents] : offload_entries(is_compressed ? unpacked : bundle)) {
    const Target built_for = target_in(id);
    if (!built_for.runs_on(target)) continue;
    if (built_for.processor() == target.processor()) return std::string(contents);
    if (!generic) generic = contents;
  }
  return generic;
}

}  // namespace hipjit
