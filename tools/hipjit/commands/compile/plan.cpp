#include "commands/compile/plan.hpp"

#include <unistd.h>

#include <filesystem>
#include <set>

#include "compile/options.hpp"
#include "deploy/cpu_levels.hpp"
#include "outputs.hpp"
#include "specialisations.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit::cli {
namespace {

namespace fs = std::filesystem;

struct EmitKind {
  Emit emit;
  std::string_view names;
  std::string_view extensions;  ///< Those of AMD, NVIDIA and the CPU first, if they differ.
};

constexpr EmitKind k_kinds[] = {{Emit::code, "code", ".hsaco .cubin .so .co .o"},
                                {Emit::bitcode, "bitcode", ".bc"},
                                {Emit::assembly, "assembly asm", ".s .ptx .s"},
                                {Emit::offload_bundle, "offload-bundle fatbin", ".hipfb .fatbin"},
                                {Emit::cpp, "cpp", ".cpp .cc .cxx"},
                                {Emit::bundle, "bundle", ".hjb"}};

std::string output_option(const cxxopts::ParseResult& parsed) {
  return parsed.count("output") > 0 ? parsed["output"].as<std::string>() : "";
}

const EmitKind* kind_by_extension(const std::string& path) {
  const auto* kind = std::ranges::find_if(k_kinds, [&](const EmitKind& candidate) {
    return has(split(candidate.extensions, " "), fs::path(path).extension().string());
  });
  return kind == std::end(k_kinds) ? nullptr : kind;
}

bool holds_all_targets(Emit emit) { return emit == Emit::offload_bundle || emit == Emit::cpp; }

std::string default_name(const Unit& unit, Emit emit, bool names_target) {
  const std::string& target = unit.request.target.text();
  const Strings extensions = split(k_kinds[static_cast<int>(emit)].extensions, " ");
  const bool varies = emit == Emit::code || emit == Emit::assembly;
  return unit.stem + (names_target ? "." + replace_all(target, ":", "_") : "") +
         (emit == Emit::cpp ? ".hipjit" : "") +
         extensions[varies ? static_cast<int>(unit.request.target.platform()) : 0];
}

/// "a.hip=k<int>" is for that source alone.
Strings names_for(const std::string& source, const Strings& sources, const Strings& given) {
  Strings names;
  for (const std::string& name : given) {
    const auto owner = std::ranges::find_if(
        sources, [&](const std::string& other) { return name.starts_with(other + "="); });
    if (owner == sources.end()) names.push_back(name);
    if (owner != sources.end() && *owner == source) names.push_back(name.substr(source.size() + 1));
  }
  return names;
}

Unit read_source(const std::string& source) {
  if (source != "-") {
    return {{.source = read_file(source, k_most_request_bytes), .name = source},
            fs::absolute(source),
            fs::path(source).stem()};
  }
  const std::string name = "<stdin>";
  return {
      {.source = read_whole(STDIN_FILENO, name, k_most_request_bytes), .name = name}, "", "stdin"};
}

}  // namespace

Emit chosen_emit(const cxxopts::ParseResult& parsed, Emit fallback) {
  if (parsed.count("emit") == 0) {
    const EmitKind* kind = kind_by_extension(output_option(parsed));
    return kind != nullptr ? kind->emit : fallback;
  }
  const auto name = parsed["emit"].as<std::string>();
  for (const EmitKind& kind : k_kinds) {
    if (has(split(kind.names, " "), name)) return kind.emit;
  }
  fail(ErrorKind::invalid_argument,
       "--emit is '{}', but must be code, bitcode, assembly, offload-bundle, cpp or bundle", name);
}

std::vector<Unit> source_units(const cxxopts::ParseResult& parsed, Strings options) {
  Strings targets = listed(parsed, "arch");
  append(targets, split(join(extract_targets(options), ","), ","));
  targets = targets_or_default(targets);
  const Strings sources = all_values(parsed, "sources");
  std::vector<Unit> units;
  for (const std::string& source : sources) {
    Unit unit = read_source(source);
    Request& request = unit.request;
    request.options = {"-iquote", unit.file.empty() ? working_directory()
                                                    : fs::path(unit.file).parent_path().string()};
    append(request.options, options);
    request.name_expressions = names_for(source, sources, all_values(parsed, "name"));
    for (const std::string& target : targets) units.emplace_back(unit).request.target = target;
  }
  return units;
}

CompilePlan plan_outputs(const cxxopts::ParseResult& parsed, Emit emit, std::vector<Unit> units) {
  const std::string output = output_option(parsed);
  std::set<std::string> targets;
  Strings sources;
  for (const Unit& unit : units) {
    targets.insert(unit.request.target.text());
    sources.push_back(unit.file);
  }
  const bool names_file = !output.empty() && !output.ends_with('/') && !is_directory(output);
  const bool looks_like_file =
      names_file && (kind_by_extension(output) != nullptr || is_standard_output(output));
  // As with hipcc --genco, one source's code for several GPUs goes in an offload bundle.
  if (emit == Emit::code && looks_like_file && targets.size() > 1) emit = Emit::offload_bundle;

  CompilePlan plan{emit};
  for (Unit& unit : units) {
    Request& request = unit.request;
    const Platform platform = request.target.platform();
    if (emit == Emit::offload_bundle && platform != Platform::amd) {
      fail(ErrorKind::invalid_argument,
           "an offload bundle is for AMD targets, not for {}; give -o a folder, or use --emit cpp",
           request.target);
    }
    if (emit == Emit::bitcode) request.output = OutputKind::bitcode;
    if (emit == Emit::assembly) request.output = OutputKind::assembly;
    const Unit* previous = plan.outputs.empty() ? nullptr : &plan.outputs.back().units.back();
    if (!holds_all_targets(emit) || !previous || previous->stem != unit.stem ||
        previous->file != unit.file) {
      plan.outputs.push_back(
          {default_name(unit, emit, !holds_all_targets(emit) && targets.size() > 1)});
    }
    const bool travels = emit == Emit::cpp && platform == Platform::cpu;
    for (const int level : travels ? processor_levels(parsed) : std::vector{0}) {
      Unit& planned = plan.outputs.back().units.emplace_back(unit);
      planned.processor_level = level;
      if (travels) planned.request = for_processor_level(request, level);
    }
  }

  if (names_file && plan.outputs.size() == 1) {
    plan.outputs[0].path = output;
  } else if (looks_like_file) {
    fail(ErrorKind::invalid_argument, "there are {} outputs, so -o must name a folder, not '{}'",
         plan.outputs.size(), output);
  } else {
    plan.folder = output;
    for (PlannedOutput& planned : plan.outputs) planned.path = fs::path(output) / planned.path;
  }
  Strings paths;
  if (parsed.count("depfile") > 0) paths.push_back(parsed["depfile"].as<std::string>());
  for (const PlannedOutput& planned : plan.outputs) paths.push_back(planned.path);
  std::erase(sources, "");
  require_distinct(sources, paths);
  return plan;
}

}  // namespace hipjit::cli
