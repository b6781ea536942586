#include <filesystem>
#include <nlohmann/json.hpp>

#include "code_object/offload_bundle.hpp"
#include "commands/compile/explain.hpp"
#include "commands/compile/generated_text.hpp"
#include "commands/compile/plan.hpp"
#include "compile/toolchains.hpp"
#include "deploy/bundles/bundler.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "runtime/embedded.hpp"
#include "specialisations.hpp"
#include "support/error.hpp"

namespace hipjit::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view k_examples =
    R"(  hipjit compile saxpy.hip --arch gfx90a -o saxpy.hsaco -- -DTILE=64
  hipjit compile *.hip --arch gfx90a,gfx942 -o kernels/ --depfile kernels.d
  hipjit compile saxpy.hip --arch gfx90a,sm_90,cpu --name 'saxpy<float>' -o saxpy.cpp
  hipjit compile - --arch gfx942 --emit assembly -o - < saxpy.hip
  hipjit compile --algorithm sort --type float32 --op 'a * a < b * b' --arch gfx90a -o sort.hjb
)";

struct Result {
  Program program;
  Origin origin = Origin::engine;
  Strings reasons;  ///< Why it was not in the cache.

  const Artifact& artifact() const { return *program.artifact; }
};

using Results = std::map<const Unit*, Result>;

/// With the descriptions that checked launches need.
Result build_launchable(const Request& request) {
  try {
    Program program = build_program(request);
    const Origin origin = program.was_cached ? Origin::disk : Origin::engine;
    return {std::move(program), origin};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::compilation) throw;
    return {{.artifact = std::make_shared<const Artifact>(Artifact{.log = error.what()}),
             .dependencies = std::make_shared<const Dependencies>()}};
  }
}

Result build_plain(const Request& request) {
  const Compilation compilation = compile_request(request);
  return {{.artifact = compilation.artifact, .dependencies = compilation.dependencies},
          compilation.origin};
}

Result build(const Unit& unit, Emit emit, bool explains) {
  CompileHistory history(unit.request, unit.file.empty() ? unit.stem : unit.file);
  const Strings reasons = explains ? history.reasons_to_compile() : Strings();
  Result result = (emit == Emit::cpp ? build_launchable : build_plain)(unit.request);
  if (result.origin == Origin::engine) result.reasons = reasons;
  history.remember(*result.program.dependencies, result.artifact().succeeded);
  return result;
}

std::vector<const Unit*> units_of(const CompilePlan& plan) {
  std::vector<const Unit*> units;
  for (const PlannedOutput& output : plan.outputs) {
    for (const Unit& unit : output.units) units.push_back(&unit);
  }
  return units;
}

Results build_all(const CompilePlan& plan, bool explains) {
  const std::vector<const Unit*> units = units_of(plan);
  Results results;
  for (const Unit* unit : units) results[unit];
  run_in_parallel("compiling", units.size(),
                  [&](size_t i) { results.at(units[i]) = build(*units[i], plan.emit, explains); });
  return results;
}

Strings lowered_names(const Unit& unit, const Result& result) {
  const Strings& all = result.artifact().lowered_names;
  return {all.begin(), all.begin() + std::min(all.size(), unit.request.name_expressions.size())};
}

std::string contents_of(const PlannedOutput& output, Emit emit, const Results& results,
                        const std::string& symbol) {
  const Unit& first = output.units[0];
  std::vector<OffloadEntry> entries;
  std::vector<BuiltProgram> programs;
  for (const Unit& unit : output.units) {
    const Result& result = results.at(&unit);
    entries.push_back({offload_id(unit.request.target), result.artifact().code});
    programs.push_back({unit.request.target.text(), unit.processor_level, result.program});
  }
  if (emit == Emit::offload_bundle) return make_offload_bundle(entries);
  if (emit != Emit::cpp) return std::string(entries[0].contents);
  return source_with_kernels(symbol.empty() ? as_identifier(first.stem) + "_kernels" : symbol,
                             pack_programs(programs), lowered_names(first, results.at(&first)));
}

Strings inputs_of(const PlannedOutput& output, const Results& results) {
  std::set<std::string> headers;
  for (const Unit& unit : output.units) {
    for (const Dependency& dependency : *results.at(&unit).program.dependencies) {
      // Make and Ninja would resolve ".." without regard to symbolic links.
      if (dependency.kind == Dependency::Kind::contents && stamp_of(dependency.path)) {
        const auto path = std::filesystem::absolute(dependency.path);
        headers.insert(contains(dependency.path, "..") ? std::filesystem::canonical(path)
                                                       : path.lexically_normal());
      }
    }
    if (const auto toolchain = toolchain_if_any(unit.request.target.platform()))
      headers.insert(toolchain->clang.empty() ? toolchain->vendor_library : toolchain->clang);
  }
  Strings inputs = {output.units[0].file};
  headers.erase(inputs[0]);
  inputs.insert(inputs.end(), headers.begin(), headers.end());
  std::erase(inputs, "");
  return inputs;
}

void write_all_outputs(const cxxopts::ParseResult& parsed, const CompilePlan& plan,
                       const Results& results) {
  const std::string symbol = parsed.count("symbol") > 0 ? parsed["symbol"].as<std::string>() : "";
  std::vector<OutputFile> files;
  std::string rules;
  for (const PlannedOutput& output : plan.outputs) {
    files.push_back({output.path, contents_of(output, plan.emit, results, symbol)});
    const Strings inputs = inputs_of(output, results);
    require_distinct(inputs, {output.path});
    if (parsed.count("depfile") > 0) rules += depfile_rule(output.path, inputs);
  }
  if (parsed.count("depfile") > 0) files.push_back({parsed["depfile"].as<std::string>(), rules});
  if (!plan.folder.empty()) std::filesystem::create_directories(plan.folder);
  write_outputs(files);
}

Json as_json(const CompilePlan& plan, const Results& results, bool succeeded) {
  Json report = {{"succeeded", succeeded}, {"compiles", Json::array()}};
  for (const PlannedOutput& output : plan.outputs) {
    for (const Unit& unit : output.units) {
      const Result& result = results.at(&unit);
      Json names = Json::object();
      const Strings symbols = lowered_names(unit, result);
      for (size_t i = 0; i < symbols.size(); ++i)
        names[unit.request.name_expressions[i]] = symbols[i];
      report["compiles"].push_back({{"source", unit.request.name},
                                    {"target", unit.request.target.text()},
                                    {"output", succeeded ? Json(output.path) : Json()},
                                    {"succeeded", result.artifact().succeeded},
                                    {"origin", describe(result.origin)},
                                    {"reasons", result.reasons},
                                    {"lowered_names", names},
                                    {"log", result.artifact().log}});
    }
  }
  return report;
}

/// Each once, though several targets give the same.
void print_logs(const CompilePlan& plan, const Results& results, bool explains) {
  const std::vector<const Unit*> units = units_of(plan);
  std::set<std::string_view> printed;
  for (const Unit* unit : units) {
    const Result& result = results.at(unit);
    const std::string what = format("{} for {}", unit->request.name, unit->request.target);
    if (explains) {
      print_error(format("{}: {}{}{}\n", what, describe(result.origin),
                         result.reasons.empty() ? "" : ", because ", join(result.reasons, "; ")));
    }
    if (printed.insert(result.artifact().log).second) print_error(result.artifact().log);
    if (!result.artifact().succeeded && units.size() > 1)
      print_error(format("hipjit: cannot compile {}\n", what));
  }
}

void print_lowered_names(const CompilePlan& plan, const Results& results, bool uses_stdout) {
  std::set<std::string> printed;
  for (const Unit* unit : units_of(plan)) {
    const Strings symbols = lowered_names(*unit, results.at(unit));
    for (size_t i = 0; i < symbols.size(); ++i) {
      const std::string line = format("{}\t{}\n", unit->request.name_expressions[i], symbols[i]);
      if (printed.insert(line).second) (uses_stdout ? print_error : print)(line);
    }
  }
}

bool writes_to_stdout(const cxxopts::ParseResult& parsed) {
  return parsed.count("output") > 0 && is_standard_output(parsed["output"].as<std::string>());
}

int compile_units(const cxxopts::ParseResult& parsed, Emit emit, std::vector<Unit> units) {
  const CompilePlan plan = plan_outputs(parsed, emit, std::move(units));
  if (parsed.count("symbol") > 0) {
    const auto symbol = parsed["symbol"].as<std::string>();
    if (emit != Emit::cpp || plan.outputs.size() > 1 || as_identifier(symbol) != symbol)
      fail(ErrorKind::invalid_argument,
           "--symbol takes a C identifier, for --emit cpp of one source");
  }
  const bool explains = parsed.count("explain") > 0;
  const Results results = build_all(plan, explains);
  const bool succeeded = std::ranges::all_of(
      results, [](const auto& result) { return result.second.artifact().succeeded; });
  print_logs(plan, results, explains);
  if (succeeded) write_all_outputs(parsed, plan, results);
  if (parsed.count("json") > 0) {
    print_json(as_json(plan, results, succeeded));
  } else if (succeeded) {
    print_lowered_names(plan, results, writes_to_stdout(parsed));
  }
  return succeeded ? 0 : 1;
}

int compile_algorithms(const cxxopts::ParseResult& parsed) {
  const Emit emit = chosen_emit(parsed, Emit::bundle);
  const auto calls = named_calls(parsed, targets_or_default(listed(parsed, "arch")));
  if (emit != Emit::bundle && emit != Emit::cpp) {
    std::vector<Unit> units;
    for (const Request& request : compile_all(calls, default_compiler())) {
      const std::string id = to_hex(digest_of(request.source)).substr(0, 8);
      units.push_back({request, "", as_identifier(request.name_expressions.at(0)) + "-" + id});
    }
    std::ranges::stable_sort(units, {}, &Unit::stem);
    return compile_units(parsed, emit, std::move(units));
  }
  Bundler bundler(exact_compiler(), processor_levels(parsed));
  compile_all(calls, bundler.collector());
  bundler.add_calls(calls);
  const std::string path = parsed.count("output") > 0 ? parsed["output"].as<std::string>()
                           : emit == Emit::cpp        ? "algorithms.hipjit.cpp"
                                                      : "algorithms.hjb";
  std::vector<OutputFile> files = {
      {path, emit == Emit::cpp ? source_with_bundle(bundler.bytes()) : bundler.bytes()}};
  if (parsed.count("depfile") > 0)
    files.push_back({parsed["depfile"].as<std::string>(), depfile_rule(path, {})});
  write_outputs(files);
  if (parsed.count("json") > 0) {
    print_json({{"succeeded", true},
                {"output", path},
                {"targets", bundler.targets()},
                {"entries", bundler.size()}});
  }
  return 0;
}

}  // namespace

int run_compile(const Arguments& arguments) {
  cxxopts::Options options("hipjit compile",
                           "Compile HIP sources, or specialise the algorithms, ahead of time.\n"
                           "Nothing is written unless all of them compile.");
  auto add = options.add_options();
  add("sources", "", cxxopts::value<Strings>());
  add("a,arch", "Targets, such as gfx90a,sm_90,cpu (default: the current GPU, or HIPJIT_ARCH)",
      cxxopts::value<Strings>(), "LIST");
  add("n,name", "A template kernel or variable to instantiate; SOURCE=EXPR for one source only",
      cxxopts::value<Strings>(), "EXPR");
  add("emit",
      "code, bitcode, assembly, offload-bundle or cpp; for algorithms also bundle (default: by "
      "the output's extension)",
      cxxopts::value<std::string>(), "KIND");
  add("o,output", "The file, a folder for several, or - for standard output",
      cxxopts::value<std::string>(), "PATH");
  add("depfile", "Write the files read, for Make or Ninja", cxxopts::value<std::string>(), "FILE");
  add("symbol", "What --emit cpp defines (default: <source>_kernels)",
      cxxopts::value<std::string>(), "NAME");
  add("j,jobs", "Compiles at once (default: HIPJIT_JOBS)", cxxopts::value<std::string>(), "N");
  add("explain", "Say why the cache missed");
  add("json", "Report as JSON");
  add_processor_option(options);
  add_algorithm_options(options);
  options.positional_help("SOURCE... [-- compiler options]   (- is standard input)")
      .parse_positional("sources");
  const auto parsed = parse(options, arguments, k_examples);
  if (!parsed) return 0;

  apply_jobs_option(*parsed);
  if (parsed->count("json") > 0 && writes_to_stdout(*parsed))
    fail(ErrorKind::invalid_argument, "--json and the output cannot share standard output");
  const bool has_sources = parsed->count("sources") > 0;
  if (asks_for_algorithms(*parsed)) {
    if (has_sources || parsed->count("name") > 0 || !arguments.after_dashes.empty())
      fail(ErrorKind::invalid_argument, "algorithms take no source, name or compiler option");
    return compile_algorithms(*parsed);
  }
  if (!has_sources) fail(ErrorKind::invalid_argument, "no source file is given");
  const Emit emit = chosen_emit(*parsed, Emit::code);
  if (emit == Emit::bundle) {
    fail(ErrorKind::invalid_argument,
         "a bundle answers an application's own requests: use hipjit run --record and hipjit "
         "bundle. For one file with several GPUs' code, use --emit offload-bundle");
  }
  return compile_units(*parsed, emit, source_units(*parsed, arguments.after_dashes));
}

}  // namespace hipjit::cli
