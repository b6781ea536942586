#include "engines/clang/clang_engine.hpp"

#include "engines/clang/bitcode_link.hpp"
#include "engines/clang/name_expressions.hpp"
#include "engines/clang/translation.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

constexpr int k_most_attempts = 12;

// Users know their files by the names they gave.
std::string with_plain_paths(std::string log) {
  for (const std::string& folder : {k_supplied_folder, k_builtin_folder, k_prelude_folder}) {
    log = replace_all(log, folder + "/", "");
  }
  return log;
}

class ClangEngine : public Engine {
 public:
  ClangEngine(std::unique_ptr<ClangTools> tools, const Job& job, const Handshake& handshake)
      : m_tools(std::move(tools)), m_handshake(handshake), m_preambles(job, handshake) {
    for (const FileView& header : handshake.builtin_headers) {
      m_permanent.refer(format("{}/{}", k_builtin_folder, header.name), header.text);
    }
  }

  void compile(const Job& job, Artifact& artifact, DependencyRecorder& files) override {
    const Request& request = job.request;
    const ClangTarget& target = target_for(job);
    const Options options = parse_options(request.options, Dialect::clang);
    Strings driver_arguments = target.driver_arguments(request);
    append(driver_arguments, job.toolchain.wrapper_flags);
    if (request.output == OutputKind::bitcode && request.target.is_amd())
      driver_arguments.emplace_back("-fgpu-rdc");
    append(driver_arguments, options.flags);
    const FrontendFlags flags = m_preambles.frontend_flags(job, *m_tools, driver_arguments);
    artifact.log = options.warnings + flags.log;
    if (!flags.accepted) return;

    const TranslationContext context{job, options, flags, target, *m_tools, m_preambles, files};
    ToolResult result =
        request.link_inputs.empty() ? translate(context, artifact) : link_bitcode(context);
    artifact.log += with_plain_paths(result.log);
    artifact.succeeded = result.succeeded;
    if (result.succeeded) artifact.code = std::move(result.outputs.at(0));
  }

  void tidy_up() override { m_tools->tidy_up(); }

 private:
  const ClangTarget& target_for(const Job& job) {
    const bool is_host = job.request.target.is_cpu();
    std::unique_ptr<ClangTarget>& target = is_host ? m_cpu : m_amd;
    if (!target) {
      target = (is_host ? make_cpu_target : make_amd_target)(job.toolchain, m_handshake);
      target->add_permanent_files(m_permanent);
      m_tools->set_permanent_files(m_permanent);
    }
    return *target;
  }

  static ToolResult attempt(const TranslationContext& context, const PreludeChoice& choice,
                            Artifact& artifact) {
    const Request& request = context.job.request;
    Translation translation(context, choice);
    if (request.output != OutputKind::code) {
      ToolResult result = translation.run(request.output);
      if (result.succeeded && !request.name_expressions.empty()) {
        const ToolResult objects = translation.run(OutputKind::code);
        if (!objects.succeeded) return objects;
        artifact.lowered_names = lowered_names(request, objects.outputs);
      }
      return result;
    }
    ToolResult linked;
    do {
      const ToolResult objects = translation.run(OutputKind::code);
      if (!objects.succeeded) return objects;
      linked = context.target.link(context.tools, objects.outputs);
      linked.log.insert(0, objects.log);
      if (linked.succeeded) artifact.lowered_names = lowered_names(request, objects.outputs);
    } while (!linked.succeeded && translation.drop_shortcuts());
    return linked;
  }

  static ToolResult translate(const TranslationContext& context, Artifact& artifact) {
    PreludeChoice choice{.builtin_header = context.options.builtin_header};
    ToolResult result = attempt(context, choice, artifact);
    for (int attempts = 1; !result.succeeded && attempts < k_most_attempts; ++attempts) {
      const PreludeChoice mended = context.target.mend(choice, result.log, context.options);
      if (mended == choice) break;
      ToolResult next = attempt(context, mended, artifact);
      const bool was_last_resort = mended.macros_first && !choice.macros_first;
      choice = mended;
      // An alternative that did not help must not hide the error behind its own.
      const bool is_stuck =
          !next.succeeded && context.target.mend(choice, next.log, context.options) == choice;
      if (is_stuck && (was_last_resort || first_error(next.log) == first_error(result.log))) break;
      result = std::move(next);
    }
    return result;
  }

  std::unique_ptr<ClangTools> m_tools;
  const Handshake& m_handshake;
  Preambles m_preambles;
  VirtualFiles m_permanent;
  std::unique_ptr<ClangTarget> m_amd;
  std::unique_ptr<ClangTarget> m_cpu;
};

}  // namespace

std::unique_ptr<Engine> make_clang_engine(std::unique_ptr<ClangTools> tools, const Job& job,
                                          const Handshake& handshake) {
  return std::make_unique<ClangEngine>(std::move(tools), job, handshake);
}

}  // namespace hipjit
