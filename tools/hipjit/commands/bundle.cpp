#include <list>
#include <nlohmann/json.hpp>

#include "algorithms/recorded/migration/recover_calls.hpp"
#include "code_object/elf.hpp"
#include "compile/embedded.hpp"
#include "deploy/recordings/replay.hpp"
#include "outputs.hpp"
#include "progress.hpp"
#include "runtime/program.hpp"
#include "specialisations.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"

namespace hipjit::cli {
namespace {

constexpr std::string_view k_examples = R"(  hipjit run --record app.hjr -- ./app
  hipjit bundle app.hjr --arch gfx90a,gfx942 -o app.hjb
  HIPJIT_BUNDLES=app.hjb ./app
  hipjit bundle app.hjb -o app.hjb      # renews it after an upgrade of hipjit
  hipjit bundle --algorithm sort --type float32,int64 --arch gfx90a -o sort.hjb
  hipjit bundle --list app.hjb
)";

/// The recordings and bundles on the command line.
struct Inputs {
  std::list<std::string> contents;  ///< What `bundles` read from.
  std::vector<Bundle> bundles;
  Recording recording;  ///< With the bundles' calls.
  std::set<int> cpu_levels;
  Strings kept_files;             ///< All but those that are bundles, which the output may replace.
  std::string lacking_its_calls;  ///< A bundle of version 1 that has algorithms.
  bool has_recording = false;

  void add(const std::string& path) {
    const std::string& bytes = contents.emplace_back(read_file(path));
    try {
      const std::vector<Bundle> found = Bundle::all_in(bytes);
      if (found.empty() && ElfFile::has_magic(bytes))
        fail(ErrorKind::invalid_argument, "it is a program or library with no embedded bundle");
      if (found.empty()) add(read_recording(bytes), path);
      if (found.empty() || ElfFile::has_magic(bytes)) kept_files.push_back(path);
      for (const Bundle& bundle : found) add(bundle, path);
    } catch (const Error& error) {
      fail(error.kind(), "cannot use '{}': {}", path, error.what());
    }
  }

  void add(Recording one, const std::string& path) {
    for (const std::string& problem : migration::recover_calls(one))
      print_error(
          format("hipjit: warning: '{}' has a kernel whose call is unknown: {}\n", path, problem));
    recording.append(std::move(one));
    has_recording = true;
  }

  void add(const Bundle& bundle, const std::string& path) {
    for_each_result(bundle, [&](const Digest&, const MovableResult&, Author author) {
      if (author == Author::algorithm && bundle.is_version_1()) lacking_its_calls = path;
    });
    BundledCalls bundled = calls_in(bundle);
    recording.append({.calls = std::move(bundled.calls)});
    cpu_levels.insert(bundled.cpu_levels.begin(), bundled.cpu_levels.end());
    bundles.push_back(bundle);
  }
};

void list(const std::string& path, bool as_json) {
  BundleInfo info;
  std::vector<std::tuple<std::string, std::string, std::size_t, bool>> rows;
  try {
    const Bundle bundle = Bundle::open(path);
    info = bundle.info();
    for_each_result(bundle, [&](const Digest&, const MovableResult& result, Author) {
      rows.emplace_back(result.target, result.name, result.artifact.code.size(),
                        result.artifact.succeeded);
    });
  } catch (const Error& error) {
    fail(error.kind(), "cannot use the bundle '{}': {}", path, error.what());
  }
  std::ranges::sort(rows);
  const bool is_usable = info.kernels == embedded_headers().digest;
  auto entries = nlohmann::ordered_json::array();
  std::string table;
  for (const auto& [target, name, bytes, succeeded] : rows) {
    entries.push_back(
        {{"target", target}, {"name", name}, {"bytes", bytes}, {"succeeded", succeeded}});
    table += format("{:<24}{:>12}  {}\n", target, succeeded ? human_size(bytes) : "fails", name);
  }
  if (as_json) {
    return print_json({{"made_by", info.made_by},
                       {"matches_this_build", is_usable},
                       {"targets", info.targets},
                       {"entries", entries}});
  }
  print(format("{}{} entries, all intact, made by hipjit {}{}\n", table, rows.size(), info.made_by,
               is_usable ? "" : "; this build uses all but its algorithms"));
}

}  // namespace

int run_bundle(const Arguments& arguments) {
  cxxopts::Options options(
      "hipjit bundle",
      "Build recordings and algorithms into one file, for machines with no compiler.\n"
      "An input may also be a bundle, or a program that embeds one: its algorithms are built\n"
      "again, and the rest is kept.");
  auto add = options.add_options();
  add("inputs", "", cxxopts::value<Strings>());
  add("a,arch", "Targets (default: those recorded)", cxxopts::value<Strings>(), "LIST");
  add("o,output", "The bundle to write", cxxopts::value<std::string>(), "FILE");
  add("keep-going", "Accept requests that no longer compile; they then fail at run time");
  add("list", "Check a bundle's checksums and list its entries", cxxopts::value<std::string>(),
      "FILE");
  add("json", "Report as JSON");
  add_processor_option(options);
  add_algorithm_options(options);
  options.positional_help("RECORDING_OR_BUNDLE...").parse_positional("inputs");
  const auto parsed = parse(options, arguments, k_examples);
  if (!parsed) return 0;
  const bool as_json = parsed->count("json") > 0;
  if (parsed->count("list") > 0) {
    list((*parsed)["list"].as<std::string>(), as_json);
    return 0;
  }
  const Strings paths = all_values(*parsed, "inputs");
  const bool names_algorithms = asks_for_algorithms(*parsed);
  if (paths.empty() && !names_algorithms)
    fail(ErrorKind::invalid_argument, "name a recording or a bundle, or an --algorithm or --type");
  if (parsed->count("output") == 0) fail(ErrorKind::invalid_argument, "name the bundle with -o");
  const auto output = (*parsed)["output"].as<std::string>();
  Inputs inputs;
  for (const std::string& path : paths) inputs.add(path);
  require_distinct(inputs.kept_files, {output});
  if (!inputs.lacking_its_calls.empty() && !inputs.has_recording && !names_algorithms) {
    fail(ErrorKind::invalid_argument,
         "'{}' was made by hipjit 0.1, whose bundles do not say which calls their algorithms' "
         "kernels are for. Name its recording too, or its --algorithm and --type",
         inputs.lacking_its_calls);
  }

  Strings targets = listed(*parsed, "arch");
  if (!targets.empty()) targets = targets_or_default(targets);
  Bundler bundler(exact_compiler(), processor_levels(*parsed, inputs.cpu_levels));
  Strings failures = replay_requests(
      inputs.recording, targets, bundler,
      [](const Request& request, const Compiler& compiler) {
        build_program(request, {}, compiler);
      },
      run_in_parallel);
  for (const Bundle& older : inputs.bundles) bundler.keep_application_code(older);

  std::vector<RecordedCall> calls = for_targets(inputs.recording.calls, targets);
  if (names_algorithms) {
    Strings recorded = bundler.targets();
    for (const RecordedCall& call : calls) recorded.push_back(call.target.text());
    std::ranges::copy(
        named_calls(*parsed, targets_or_default(targets.empty() ? recorded : targets)),
        std::back_inserter(calls));
    calls = for_targets(calls, {});
  }
  const CompiledCalls compiled = compile_calls(calls, bundler.collector(), run_in_parallel);
  bundler.add_calls(calls);
  append(failures, compiled.failures);
  for (const std::string& refusal : compiled.refusals) print_error("hipjit: warning: " + refusal);
  for (const std::string& failure : failures) print_error(failure);
  if (!failures.empty() && parsed->count("keep-going") == 0)
    fail(ErrorKind::compilation, "no bundle is written; --keep-going accepts such failures");
  if (bundler.size() == 0 && calls.empty())
    fail(ErrorKind::invalid_argument, "there is nothing to bundle");

  const std::string bytes = bundler.bytes();
  write_outputs({{output, bytes}});
  if (as_json) {
    print_json({{"bundle", output},
                {"targets", bundler.targets()},
                {"entries", bundler.size()},
                {"calls", calls.size()},
                {"bytes", bytes.size()},
                {"failures", failures.size()}});
  } else if (!is_standard_output(output)) {
    print(format("{}: {} entries for {}, {}\n", output, bundler.size(),
                 join(bundler.targets(), ", "), human_size(bytes.size())));
  }
  return 0;
}

}  // namespace hipjit::cli
