#include "runtime/embedded.hpp"

#include "code_object/elf.hpp"
#include "code_object/offload_bundle.hpp"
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

/// Names the contract in kernels/platform/cpu/abi.hpp. It is the SHA-256 of that file in 0.1.1, and
/// must change only if code that was compiled then stops working.
constexpr Digest k_cpu_interface{0x7e, 0x93, 0xfa, 0x5e, 0x8b, 0xc0, 0x5f, 0xbf, 0x72, 0x4b, 0x85,
                                 0x63, 0x2c, 0x84, 0xbe, 0x4f, 0xb4, 0x31, 0xff, 0xe3, 0xf7, 0x3a,
                                 0xf7, 0x8f, 0x7e, 0xc8, 0xc3, 0x8f, 0x30, 0x18, 0x06, 0x42};

Digest interface_digest(const Target& target) {
  return target.is_cpu() ? k_cpu_interface : Digest{};
}

bool suits(const Description& built, const std::string& target) {
  if (Target(target).is_amd()) return Target(built.target).runs_on(target);
  return built.target == target && built.processor_level <= processor_level();
}

Description describe(const BuiltProgram& built) {
  const auto& [target, level, program] = built;
  const Artifact& artifact = *program.artifact;
  Description description{target, level, interface_digest(target), digest_of(artifact.code),
                          artifact.lowered_names};
  for (const Export& item : program.exports) description.exports.push_back({item});
  return description;
}

/// The sealed descriptions, and then the code that each describes.
std::vector<std::string_view> parts_of(std::string_view bytes) {
  std::vector<std::string_view> parts;
  if (!ElfFile::has_magic(bytes)) {
    for (const OffloadEntry& entry : offload_entries(bytes)) parts.push_back(entry.contents);
    return parts;
  }
  const std::size_t end = bytes.size() - std::min(bytes.size(), sizeof(std::uint64_t));
  const auto size = decode<std::uint64_t>(bytes.substr(end));
  if (size > end || !bytes.substr(end - size).starts_with(k_format.name_in_file())) {
    fail(ErrorKind::invalid_argument,
         "this ELF file is cut short or lacks the description of its kernels; load a Module's "
         "code(), or the output of hipjit compile --emit cpp");
  }
  return {bytes.substr(end - size, size), bytes.substr(0, end - size)};
}

}  // namespace

std::string with_description(const Program& program, const std::string& target) {
  const int level = Target(target).is_cpu() ? processor_level() : 0;
  const std::string sealed = k_format.seal(encode(std::vector{describe({target, level, program})}));
  return program.artifact->code + sealed + encode(std::uint64_t{sealed.size()});
}

std::string pack_programs(const std::vector<BuiltProgram>& programs) {
  std::vector<Description> descriptions;
  std::vector<OffloadEntry> entries;
  for (const BuiltProgram& built : programs) {
    const auto& [target, level, program] = built;
    descriptions.push_back(describe(built));
    entries.push_back(
        {offload_id(level > 0 ? format("{}:v{}", target, level) : target), program.artifact->code});
  }
  return make_offload_bundle(entries, k_format.seal(encode(descriptions)));
}

Program unpack_program(std::string_view bytes, const std::string& target) {
  try {
    const std::vector<std::string_view> parts = parts_of(bytes);
    const auto descriptions =
        decode<std::vector<Description>>(k_format.unseal(parts.empty() ? "" : parts[0]));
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
    if (index >= parts.size() || digest_of(parts[index]) != best->code)
      fail(ErrorKind::invalid_argument, "it is damaged: a checksum does not match");
    return {std::make_shared<const Artifact>(Artifact{.succeeded = true,
                                                      .code = std::string(parts[index]),
                                                      .lowered_names = best->lowered_names}),
            {best->exports.begin(), best->exports.end()}};
  } catch (const Error& error) {
    fail(ErrorKind::invalid_argument, "cannot load the module on {}: {}", target, error.what());
  }
}

Module load_module(const void* image, std::size_t size, Device device) {
  return Module(std::make_shared<detail::ModuleState>(
      device.backend(),
      unpack_program({static_cast<const char*>(image), size}, device.properties().target)));
}

}  // namespace hipjit
