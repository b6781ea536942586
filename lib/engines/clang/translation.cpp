#include "engines/clang/translation.hpp"

#include <filesystem>

#include "engines/clang/name_expressions.hpp"
#include "engines/clang/prelude/leading_includes.hpp"
#include "engines/clang/prelude/pch_pruning.hpp"
#include "engines/engine.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

const std::string k_prelude_main = k_prelude_folder + "/start.h";
const std::string k_prelude_frame = k_prelude_folder + "/prelude.h";
const std::string k_prelude_pch = k_prelude_folder + "/prelude.pch";
const std::string k_includes_main = k_virtual_root + "source/includes";
const std::string k_includes_pch = k_prelude_folder + "/includes.pch";
const std::string k_included_macros = k_prelude_folder + "/options.h";
const std::string k_late_macros = k_prelude_folder + "/more-options.h";

constexpr std::string_view k_default_device_begin =
    "#pragma clang diagnostic ignored \"-Wpragma-clang-attribute\"\n"
    "#pragma clang force_cuda_host_device begin\n"
    "#pragma clang attribute push(__attribute__((device)), apply_to = variable(is_global))\n";
constexpr std::string_view k_default_device_end =
    "#pragma clang attribute pop\n#pragma clang force_cuda_host_device end\n";

constexpr size_t k_small_source_bytes = 2048;
constexpr size_t k_small_pch_bytes = 512 << 10;

std::string directives_for(const std::vector<Macro>& macros) {
  std::string lines;
  for (const Macro& macro : macros) lines += "#line 1 \"<command line>\"\n" + macro.as_directive();
  return lines;
}

// Every flag is part of a precompiled header's key, unless it is known not to shape it.
Strings flags_that_shape_headers(const Strings& arguments, bool keep_warnings) {
  Strings kept;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    if (word == "-mllvm" || word == "-mlink-builtin-bitcode") {
      ++i;
    } else if (keep_warnings || !(word.starts_with("-W") || word == "-w" || word == "-pedantic")) {
      kept.push_back(word);
    }
  }
  return kept;
}

// Our keys and dependencies stand in for Clang's own checks, which miss some flags and trust times.
Strings use_pch(const std::string& path) { return {"-fno-validate-pch", "-include-pch", path}; }

Strings emit_pch(const std::string& language, const std::string& path) {
  return {
      "-emit-pch", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-o", "-", "-x", language,
      path};
}

// LLVM takes the limit once for these processors' vector registers and once for their matrix ones.
bool doubles_register_limit(const Target& target) {
  return target.architecture().register_file.holds_matrix_registers;
}

bool enables_warnings(const std::string& flag) {
  return flag.starts_with("-W") && !flag.starts_with("-Wno-");
}

bool is_plain_flag(const std::string& flag) {
  constexpr std::string_view k_prefixes[] = {"-O1",
                                             "-O2",
                                             "-O3",
                                             "-std=",
                                             "-W",
                                             "-w",
                                             "-ffast-math",
                                             "-ffp-contract=",
                                             "-munsafe-fp-atomics",
                                             "-mcumode",
                                             "-mno-cumode",
                                             "-mwavefrontsize64",
                                             "-fgpu-flush-denormals",
                                             "-fcuda-flush-denormals",
                                             "-fno-gpu-",
                                             "-fapprox-func",
                                             "-fno-hip-fp32",

                                             "--gpu-max-threads-per-block=",
                                             "-fno-exceptions",
                                             "-fno-rtti",
                                             "-ffinite-math-only",
                                             "-fno-strict-aliasing",
                                             "-fwrapv",
                                             "-fno-slp-vectorize",
                                             "-fno-unroll-loops",
                                             "-mllvm",
                                             "-amdgpu-",
                                             "-ftemplate-",
                                             "-fconstexpr-"};
  return std::ranges::any_of(k_prefixes, [&](auto prefix) { return flag.starts_with(prefix); });
}

}  // namespace

Translation::Translation(const TranslationContext& context, const PreludeChoice& choice)
    : m_context(context),
      m_choice(choice),
      m_source(without_byte_order_mark(context.job.request.source)) {
  for (const NamedText& header : context.job.request.headers) {
    m_files.refer((std::filesystem::path(k_supplied_folder) / header.name).lexically_normal(),
                  header.text);
  }
  precompile_prelude();
  // Debug information and pragmas come out differently through a precompiled header.
  const bool has_debug_info = std::ranges::any_of(
      context.flags.arguments, [](auto& word) { return word.starts_with("-debug-info-kind"); });
  if (!m_known_failure && !has_debug_info && !choice.default_device &&
      context.options.max_registers == 0)
    precompile_includes();
}

void Translation::precompile_prelude() {
  std::vector<Macro> early;
  for (const Macro& macro : m_context.options.macros) {
    const bool is_early =
        m_choice.macros_first || m_context.target.tests_macro(macro.name, m_choice);
    (is_early ? early : m_late_macros).push_back(macro);
  }
  const std::string start = directives_for(early) + format("#include \"{}\"\n", k_prelude_frame);
  const std::string frame = "#pragma clang system_header\n" + m_context.target.prelude(m_choice);
  m_files.add(k_prelude_main, start);
  m_files.add(k_prelude_frame, frame);

  Strings arguments = flags_that_shape_headers(m_context.flags.arguments, false);
  append(arguments, m_context.target.search_path());
  append(arguments, {"-isystem", k_builtin_folder});
  append(arguments, emit_pch(m_context.flags.language, k_prelude_main));
  m_prelude = m_context.preambles.get_or_build(
      m_context.job, encode(arguments, start, frame), [&](DependencyRecorder& recorder) {
        // Without the supplied headers, which may have absolute names: all programs share the
        // result.
        VirtualFiles files;
        files.refer(k_prelude_main, start);
        files.refer(k_prelude_frame, frame);
        ToolResult result = m_context.tools.run_frontend({arguments, &files}, recorder);
        disable_records(result.outputs[0],
                        {PchRecord::deferred_diagnostics, PchRecord::unused_file_scoped});
        if (m_context.job.request.target.is_amd() && !m_choice.standard_library)
          disable_records(result.outputs[0], {PchRecord::eager_definitions});
        return result;
      });
  m_prelude.add_dependencies_to(m_context.recorder);
  if (m_prelude.pch.empty()) m_known_failure = {.log = std::string(m_prelude.log)};
  m_files.refer(k_prelude_pch, m_prelude.pch);
}

// Starts with no macros and adds those that the includes turn out to mention, so that macros which
// only the rest of the source uses do not multiply the precompiled headers.
void Translation::precompile_includes() {
  m_leading_includes = m_source.substr(0, leading_includes_length(m_source));
  if (m_leading_includes.empty()) return;
  NameSet relevant;
  std::vector<Macro> included;
  while (const auto includes = includes_with(included)) {
    const size_t known = relevant.size();
    for (const Macro& macro : m_late_macros) {
      if (includes->may_use(macro.name)) relevant.insert(macro.name);
    }
    const auto is_relevant = [&](const Macro& macro) { return relevant.contains(macro.name); };
    if (relevant.size() > known) {
      included.clear();
      std::ranges::copy_if(m_late_macros, std::back_inserter(included), is_relevant);
      continue;
    }

    includes->add_dependencies_to(m_context.recorder);
    const std::string log(includes->log);
    if (!includes->pch.empty() && log.empty()) {
      m_includes = includes;
      m_included_macros = included;
      std::erase_if(m_late_macros, is_relevant);
      m_files.refer(k_includes_pch, includes->pch);
    } else if (calls_for_another_prelude(log)) {
      m_known_failure = {.log = log};  // The whole source would begin with these same errors.
    }
    return;
  }
}

std::optional<Preamble> Translation::includes_with(const std::vector<Macro>& macros) {
  const Request& request = m_context.job.request;
  // The name would make every program's copy different; it is seen only in failures, which are
  // redone.
  const std::string main = format("#line 1 \"<leading includes>\"\n{}\n", m_leading_includes);
  const std::string directives = directives_for(macros);
  m_files.add(k_includes_main, main);
  m_files.add(k_included_macros, directives);

  Strings arguments = flags_that_shape_headers(m_context.flags.arguments, true);
  append(arguments, search_arguments());
  append(arguments, use_pch(k_prelude_pch));
  append(arguments, {"-include", k_included_macros});
  append(arguments, opening_arguments());
  append(arguments, emit_pch(m_context.flags.language, k_includes_main));
  const std::string description =
      encode(m_prelude.identity, arguments, main, directives, request.headers,
             names_relative_path(request.options) ? m_context.job.working_directory : "");
  // Where precompiling would change the output's bytes, it must not depend on what came before.
  const bool may_wait = m_context.job.engine == EngineKind::resident && is_plain();
  if (may_wait && !m_context.preambles.has_recurred(m_context.job, description))
    return std::nullopt;
  return m_context.preambles.get_or_build(
      m_context.job, description, [&](DependencyRecorder& recorder) {
        recorder.scan(description);
        ToolResult result = m_context.tools.run_frontend({arguments, &m_files}, recorder);
        disable_records(result.outputs[0], {PchRecord::deferred_diagnostics});
        if (std::ranges::none_of(m_context.options.flags, enables_warnings))
          disable_records(result.outputs[0], {PchRecord::unused_file_scoped});
        return result;
      });
}

// Precompiling can cause errors of its own, but not of these kinds.
bool Translation::calls_for_another_prelude(const std::string& log) const {
  const std::string_view error = first_error(log);
  const bool is_about_a_name = contains(error, "redefinition") ||
                               contains(error, "undeclared identifier") ||
                               contains(error, "unknown type name");
  return is_about_a_name && m_context.target.mend(m_choice, log, m_context.options) != m_choice;
}

bool Translation::is_plain() const {
  const Request& request = m_context.job.request;
  return request.target.is_amd() && request.output == OutputKind::code &&
         std::ranges::all_of(m_context.options.flags, is_plain_flag);
}

Strings Translation::search_arguments() const {
  Strings arguments = {"-I", k_supplied_folder, "-fmacro-prefix-map=" + k_supplied_folder + "/="};
  append(arguments, m_context.target.search_path());
  append(arguments, {"-isystem", k_builtin_folder});
  append(arguments, m_context.options.search_path);
  return arguments;
}

Strings Translation::opening_arguments() const {
  Strings arguments;
  for (const std::string& extra : m_choice.extras) append(arguments, {"-include", extra});
  for (const std::string& file : m_context.options.forced_includes)
    append(arguments, {"-include", file});
  return arguments;
}

std::string Translation::main_text() const {
  const Request& request = m_context.job.request;
  const std::string_view skipped = m_includes ? m_leading_includes : "";
  const bool is_amd = request.target.is_amd();
  std::string main;
  if (is_amd && m_choice.builtin_header)
    main += "#include <hipjit/kernels/platform/amd/after_prelude.hpp>\n";
  if (const unsigned registers = m_context.options.max_registers; is_amd && registers > 0) {
    main += format(
        "#undef __global__\n#define __global__ __attribute__((global, amdgpu_num_vgpr({})))\n",
        doubles_register_limit(request.target) ? registers / 2 : registers);
  }
  if (m_choice.default_device) main += k_default_device_begin;
  main += format("#line {} {}\n", 1 + std::ranges::count(skipped, '\n'),
                 c_string_literal(program_name(request)));
  main.append(m_source.substr(skipped.size())).append("\n\n");
  if (m_choice.default_device) main += k_default_device_end;
  return main + name_table_source(request);
}

ToolResult Translation::compile(OutputKind output) {
  const Job& job = m_context.job;
  m_files.add(k_source_path, main_text());
  m_files.add(k_late_macros, directives_for(m_late_macros));

  FrontendCall call{m_context.flags.arguments, &m_files};
  append(call.arguments, search_arguments());
  append(call.arguments, use_pch(m_includes ? k_includes_pch : k_prelude_pch));
  append(call.arguments, {"-include", k_late_macros});
  if (!m_includes) append(call.arguments, opening_arguments());
  // Separately compiled programs keep their static variables apart by this.
  if (has(call.arguments, "-fgpu-rdc"))
    call.arguments.push_back("-cuid=" + to_hex(digest_of(encode(job.request))));
  constexpr const char* k_actions[] = {"-emit-obj", "-emit-llvm-bc", "-S"};
  append(call.arguments,
         {k_actions[static_cast<int>(output)], "-main-file-name", program_name(job.request), "-o",
          "-", "-x", m_context.flags.language, k_source_path});

  call.is_plain = is_plain();
  call.needs_fixed_order = !m_leading_includes.empty();
  // hipRTC has none of hipjit's own kernels, so there is no code of its to match.
  call.optimises_twice = job.toolchain.hip_version < HipVersion{5, 3} &&
                         !contains(m_leading_includes, "<hipjit/kernels/");
  call.has_thread_loops = job.request.target == "cpu";
  call.is_small =
      m_source.size() < k_small_source_bytes &&
      (m_leading_includes.empty() || (m_includes && m_includes->pch.size() < k_small_pch_bytes));
  call.threads = job.threads;
  return m_context.tools.run_frontend(call, m_context.recorder);
}

ToolResult Translation::run(OutputKind output) {
  if (m_known_failure) return *m_known_failure;
  ToolResult result = compile(output);
  // Neither the outcome nor the log may depend on whether the includes happened to be precompiled.
  const bool is_in_doubt = result.succeeded ? contains(result.log, "<leading includes>")
                                            : !calls_for_another_prelude(result.log);
  if (is_in_doubt && drop_shortcuts()) result = compile(output);
  return result;
}

bool Translation::drop_shortcuts() {
  if (!m_includes) return false;
  m_late_macros.insert(m_late_macros.begin(), m_included_macros.begin(), m_included_macros.end());
  m_includes.reset();
  return true;
}

}  // namespace hipjit
