#include "engines/clang/bitcode_link.hpp"

#include <ar.h>

#include "code_object/offload_bundle.hpp"
#include "engines/tracing/file_trace.hpp"
#include "support/error.hpp"
#include "toolchain/driver_output.hpp"

namespace hipjit {
namespace {

std::vector<std::string_view> archive_members(const std::string& name, std::string_view archive) {
  std::vector<std::string_view> members;
  for (archive.remove_prefix(SARMAG); archive.size() >= sizeof(ar_hdr);) {
    const auto* header = reinterpret_cast<const ar_hdr*>(archive.data());
    const size_t size =
        std::strtoull(std::string(header->ar_size, sizeof header->ar_size).c_str(), nullptr, 10);
    archive.remove_prefix(sizeof(ar_hdr));
    if (size > archive.size())
      fail(ErrorKind::invalid_argument, "the archive '{}' is truncated", name);
    const bool is_index =
        header->ar_name[0] == '/' && (header->ar_name[1] < '0' || header->ar_name[1] > '9');
    if (!is_index) members.push_back(archive.substr(0, size));
    archive.remove_prefix(std::min(size + size % 2, archive.size()));
  }
  return members;
}

class BitcodeLink {
 public:
  explicit BitcodeLink(const TranslationContext& context) : m_context(context) {}

  ToolResult run() {
    for (const NamedText& input : m_context.job.request.link_inputs) add(input.name, input.text);
    if (m_modules.empty())
      fail(ErrorKind::invalid_argument, "no input holds code for {}", m_context.job.request.target);

    // LLD only merges here; the frontend then optimises as it does for a source.
    Strings arguments = {"-shared", "--plugin-opt=emit-llvm", "--start-lib"};
    const KnownFiles known{.device_libraries = m_context.job.toolchain.device_libraries};
    for (const auto& path : values_after(m_context.flags.arguments, "-mlink-builtin-bitcode")) {
      // What the linker reads is not traced.
      if (!known.is_device_library(path) && !m_context.recorder.read(path))
        m_context.recorder.mark_incomplete();
      arguments.push_back(path);
    }
    arguments.emplace_back("--end-lib");
    // Newer versions would optimise first, but rewrite_for_cpu() needs the source's own structure.
    if (m_context.job.request.target.is_cpu()) arguments.emplace_back("--lto-O0");
    ToolResult merged = m_context.tools.run_linker(m_modules, arguments);
    if (!merged.succeeded) return merged;
    ToolResult object = translate(merged.outputs[0], "linked", {"-emit-obj"});
    if (!object.succeeded) return object;
    ToolResult linked = m_context.target.link(m_context.tools, object.outputs);
    linked.log.insert(0, merged.log + object.log);
    return linked;
  }

 private:
  void add(const std::string& name, std::string_view bytes) {
    if (bytes.starts_with(ARMAG)) {
      for (const std::string_view member : archive_members(name, bytes)) add(name, member);
    } else if (is_offload_bundle(bytes)) {
      const auto code = unbundle(bytes, m_context.job.request.target);
      if (!code)
        fail(ErrorKind::invalid_argument, "the bundle '{}' holds no code for {}", name,
             m_context.job.request.target);
      add(name, *code);
    } else if (bytes.starts_with("BC\xC0\xDE")) {
      m_modules.emplace_back(bytes);
    } else {
      ToolResult assembled = translate(bytes, name, {"-emit-llvm-bc", "-disable-llvm-passes"});
      if (!assembled.succeeded) {
        fail(ErrorKind::invalid_argument,
             "the input '{}' is not LLVM bitcode, LLVM text or an uncompressed bundle:\n{}", name,
             assembled.log);
      }
      m_modules.push_back(std::move(assembled.outputs[0]));
    }
  }

  ToolResult translate(std::string_view module, const std::string& name, const Strings& action) {
    VirtualFiles files;
    files.add(k_source_path, std::string(module));
    FrontendCall call{action, &files};
    const Strings& flags = m_context.flags.arguments;
    // Only what concerns code generation applies to a module.
    for (size_t i = 0; i < flags.size(); ++i) {
      if (has({"-triple", "-target-cpu", "-target-feature", "-mllvm", "-mrelocation-model",
               "-pic-level"},
              flags[i])) {
        append(call.arguments, {flags[i], flags.at(i + 1)});
      } else if (flags[i].starts_with("-O") || flags[i].starts_with("-vectorize") ||
                 flags[i].starts_with("-mcode-object") ||
                 has({"-fstack-size-section", "-ffunction-sections", "-fsanitize=address"},
                     flags[i])) {
        call.arguments.push_back(flags[i]);
      }
    }
    append(call.arguments, {"-o", "-", "-x", "ir", k_source_path});
    ToolResult result = m_context.target.compile(m_context.tools, call, m_context.recorder);
    result.log = replace_all(result.log, k_source_path, name);
    return result;
  }

  const TranslationContext& m_context;
  Strings m_modules;
};

}  // namespace

ToolResult link_bitcode(const TranslationContext& context) { return BitcodeLink(context).run(); }

}  // namespace hipjit
