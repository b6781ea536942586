#include "runtime/embedded.hpp"

#include "code_object/offload_bundle.hpp"
#include "compile/embedded.hpp"
#include "deploy/cpu_levels.hpp"
#include "deploy/file_format.hpp"
#include "runtime/module_state.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_format{"kernels", 1};

struct StoredExport : Export {
  static auto fields(auto& self) {
    return std::tie(self.name, self.symbol, self.entry, self.types);
  }
};

struct Description {
  std::string target;
  std::int32_t processor_level = 0;
  Digest interface{};
  Digest code{};
  Strings lowered_names;
  std::vector<StoredExport> exports;

  static auto fields(auto& self) {
    return std::tie(self.target, self.processor_level, self.interface, self.code,
                    self.lowered_names, self.exports);
  }
};

/// CPU kernels share structures with the library that runs them.
Digest interface_digest(const std::string& target) {
  if (!Target(target).is_cpu()) return {};
  return digest_of(std::ranges::find(embedded_headers().files,
                                     "hipjit/kernels/platform/cpu/abi.hpp", &EmbeddedFile::name)
                       ->contents);
}

bool suits(const Description& built, const std::string& target) {
  if (Target(target).is_amd()) return Target(built.target).runs_on(target);
  return built.target == target && built.processor_level <= processor_level();
}

}  // namespace

std::string pack_programs(const std::vector<BuiltProgram>& programs) {
  std::vector<Description> descriptions;
  std::vector<OffloadEntry> entries;
  for (const auto& [target, level, program] : programs) {
    const Artifact& artifact = *program.artifact;
    descriptions.push_back({target, level, interface_digest(target), digest_of(artifact.code),
                            artifact.lowered_names});
    for (const Export& item : program.exports) descriptions.back().exports.push_back({item});
    entries.push_back(
        {offload_id(level > 0 ? format("{}:v{}", target, level) : target), artifact.code});
  }
  return make_offload_bundle(entries, k_format.seal(encode(descriptions)));
}

Program unpack_program(std::string_view bytes, const std::string& target) {
  try {
    const std::vector<OffloadEntry> entries = offload_entries(bytes);
    const auto descriptions = decode<std::vector<Description>>(
        k_format.unseal(entries.empty() ? "" : entries[0].contents));
    const Description* best = nullptr;
    Strings targets;
    for (const Description& built : descriptions) {
      const int level = built.processor_level;
      targets.push_back(level > 0 ? format("{} (x86-64 level {})", built.target, level)
                                  : built.target);
      if (suits(built, target) && (!best || level > best->processor_level)) best = &built;
    }
    if (!best) fail(ErrorKind::invalid_argument, "it was built for {}", join(targets, ", "));
    if (best->interface != interface_digest(target))
      fail(ErrorKind::invalid_argument, "another version of hipjit built it for the CPU");
    const size_t index = 1 + (best - descriptions.data());
    if (index >= entries.size() || digest_of(entries[index].contents) != best->code)
      fail(ErrorKind::invalid_argument, "it is damaged: a checksum does not match");
    return {std::make_shared<const Artifact>(Artifact{.succeeded = true,
                                                      .code = std::string(entries[index].contents),
                                                      .lowered_names = best->lowered_names}),
            {best->exports.begin(), best->exports.end()}};
  } catch (const Error& error) {
    fail(ErrorKind::invalid_argument,
         "cannot load the output of hipjit compile --emit cpp on {}: {}", target, error.what());
  }
}

Module load_module(const void* image, std::size_t size, Device device) {
  return Module(std::make_shared<detail::ModuleState>(
      device.backend(),
      unpack_program({static_cast<const char*>(image), size}, device.properties().target)));
}

}  // namespace hipjit
