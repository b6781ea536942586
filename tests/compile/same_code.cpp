#include "compile/same_code.hpp"

#include <elf.h>

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "code_object/elf.hpp"
#include "code_object/kernel_symbols.hpp"
#include "worker/pool.hpp"

namespace hipjit::test {
namespace {

// Blanks the offsets in `s_getpc_b64; s_add_u32 literal; s_addc_u32 literal`, which depend on where
// the linker put things.
std::string without_addresses(std::string_view code) {
  std::string blanked(code);
  for (size_t at = 0; at + 20 <= blanked.size(); at += 4) {
    const auto byte = [&](size_t offset) { return static_cast<unsigned char>(code[at + offset]); };
    const bool adds_literals =
        byte(5) == 0xff && byte(7) == 0x80 && byte(13) == 0xff && byte(15) == 0x82;
    const bool follows_long_form =
        byte(1) == 0xff && byte(3) == 0x80 && byte(9) == 0xff && byte(11) == 0x82;
    if (adds_literals) blanked.replace(at + 8, 4, 4, '\0').replace(at + 16, 4, 4, '\0');
    if (follows_long_form) blanked.replace(at + 4, 4, 4, '\0').replace(at + 12, 4, 4, '\0');
  }
  return blanked;
}

/// The unit's ID, each compiler's table of name expressions, and literals, which are numbered as
/// met.
bool is_incidental(std::string_view symbol) {
  return symbol.starts_with(".str") || contains(symbol, "__hip_cuid") ||
         contains(symbol, "__amdgcn_name_expr") || contains(symbol, "__hiprtc_") ||
         contains(symbol, "__hipjit_name");
}

/// Each part by a description of it. A symbol that occurs twice has both its contents.
std::map<std::string, std::string> parts_of(const Artifact& artifact, Likeness likeness) {
  const ElfFile file(artifact.code);
  std::map<std::string, std::string> parts;
  parts["the target"] = format("{} {}", file.flags(), file.abi_version());
  const auto metadata = nlohmann::json::from_msgpack(
      file.find_note(k_amd_note_owner, k_amd_metadata_note).value(), false);
  for (const auto& kernel : metadata.at("amdhsa.kernels")) {
    parts["the metadata of " + kernel.at(".name").get<std::string>()] =
        (likeness == Likeness::interface ? kernel.at(".args") : kernel).dump();
  }
  if (likeness == Likeness::interface) return parts;
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    const bool is_code_or_data = symbol.type == STT_FUNC || symbol.type == STT_OBJECT;
    if (!is_code_or_data || is_incidental(symbol.name)) continue;
    std::string contents(symbol.section == SHN_UNDEF ? "" : file.contents_of(symbol));
    if (symbol.type == STT_FUNC) contents = without_addresses(contents);
    if (symbol.name.ends_with(k_amd_descriptor_suffix))
      contents.replace(16, 8, 8, '\0');  // The offset of the code.
    parts[format("the symbol {}", symbol.name)] += format("{} {}", symbol.size, contents);
  }
  return parts;
}

}  // namespace

Artifact compiled_by_amd(const Request& request) {
  const Toolchain toolchain = toolchain_for(Platform::amd);
  const ScopedVariable clang_headers(
      "LLVM_PATH", std::filesystem::path(toolchain.clang).parent_path().parent_path());
  const ScopedVariable no_cache("AMD_COMGR_CACHE", "0");
  // A sanitizer's dlopen ignores the caller's RUNPATH, and would find another ROCm's.
  static const SharedLibrary comgr(
      std::filesystem::path(toolchain.prelude_library).replace_filename("libamd_comgr.so"));
  static const RtcClient amd(amd_hiprtc_of(toolchain));
  return amd.compile(request);
}

bool can_match_amd_instructions() {
  const Toolchain toolchain = toolchain_for(Platform::amd);
  return toolchain.hip_version >= HipVersion{5, 3} ||
         choose_engine(toolchain) == EngineKind::resident;
}

Strings differences(const Artifact& expected, const Artifact& actual, Likeness likeness) {
  Strings found;
  for (size_t i = 0; i < expected.lowered_names.size(); ++i) {
    // HIP 5.2 finds a name only if it is spelled as the demangler would.
    if (!has({actual.lowered_names.at(i), ""}, expected.lowered_names[i]))
      found.push_back(
          format("{} is lowered to {}", expected.lowered_names[i], actual.lowered_names[i]));
  }
  auto parts = parts_of(actual, likeness);
  for (const auto& [name, contents] : parts_of(expected, likeness)) {
    const auto part = parts.extract(name);
    if (!part || part.mapped() != contents)
      found.push_back(name + (part ? " differs" : " is missing"));
  }
  for (const auto& [name, contents] : parts) found.push_back(name + " is extra");
  return found;
}

}  // namespace hipjit::test
