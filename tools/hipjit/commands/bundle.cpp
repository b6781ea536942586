#include <nlohmann/json.hpp>

#include "bundler.hpp"
#include "compile/embedded.hpp"
#include "deploy/bundles/bundle.hpp"
#include "outputs.hpp"
#include "specialisations.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit::cli {
namespace {

constexpr std::string_view k_examples = R"(  hipjit run --record app.hjr -- ./app
  hipjit bundle app.hjr --arch gfx90a,gfx942 -o app.hjb
  HIPJIT_BUNDLES=app.hjb ./app
  hipjit bundle --algorithm sort --type float32,int64 --arch gfx90a -o sort.hjb
  hipjit bundle --list app.hjb
)";

Recording read_recordings(const Strings& paths) {
  Recording all;
  for (const std::string& path : paths) {
    const std::string bytes = read_file(path);
    try {
      Recording one = read_recording(bytes);
      std::ranges::move(one.requests, std::back_inserter(all.requests));
      std::ranges::move(one.headers, std::back_inserter(all.headers));
    } catch (const Error& error) {
      fail(error.kind(), "cannot use the recording '{}': {}", path, error.what());
    }
  }
  return all;
}

void list(const std::string& path, bool as_json) {
  BundleInfo info;
  std::vector<std::tuple<std::string, std::string, std::size_t, bool>> rows;
  try {
    const Bundle bundle = Bundle::open(path);
    info = bundle.info();
    bundle.for_each([&](const Digest&, const std::string& value) {
      for (const PortableEntry& entry : decode<std::vector<PortableEntry>>(value))
        rows.emplace_back(entry.target, entry.name, entry.artifact.code.size(),
                          entry.artifact.succeeded);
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
      "Build recordings and algorithms into one file, for machines with no compiler.");
  auto add = options.add_options();
  add("recordings", "", cxxopts::value<Strings>());
  add("a,arch", "Targets (default: those recorded)", cxxopts::value<Strings>(), "LIST");
  add("o,output", "The bundle to write", cxxopts::value<std::string>(), "FILE");
  add("keep-going", "Accept requests that no longer compile; they then fail at run time");
  add("list", "Check a bundle's checksums and list its entries", cxxopts::value<std::string>(),
      "FILE");
  add("json", "Report as JSON");
  add_processor_option(options);
  add_algorithm_options(options);
  options.positional_help("RECORDING...").parse_positional("recordings");
  const auto parsed = parse(options, arguments, k_examples);
  if (!parsed) return 0;
  const bool as_json = parsed->count("json") > 0;
  if (parsed->count("list") > 0) {
    list((*parsed)["list"].as<std::string>(), as_json);
    return 0;
  }
  const Strings paths = all_values(*parsed, "recordings");
  if (paths.empty() && !asks_for_algorithms(*parsed))
    fail(ErrorKind::invalid_argument, "name a recording, or an --algorithm or --type");
  if (parsed->count("output") == 0) fail(ErrorKind::invalid_argument, "name the bundle with -o");
  const auto output = (*parsed)["output"].as<std::string>();
  require_distinct(paths, {output});

  Strings targets = listed(*parsed, "arch");
  if (!targets.empty()) targets = targets_or_default(targets);
  Bundler bundler(processor_levels(*parsed));
  const auto [failures, left_out, outdated] = bundler.replay(read_recordings(paths), targets);
  for (const std::string& failure : failures) print_error(failure);
  if (!failures.empty() && parsed->count("keep-going") == 0)
    fail(ErrorKind::compilation, "no bundle is written; --keep-going accepts such failures");
  if (left_out > 0) {
    print_error(format(
        "hipjit: {} recorded kernels of algorithms are left out, since each is tuned for the "
        "target that it ran on. Add that target, or name them with --algorithm, --type and --op\n",
        left_out));
  }
  if (outdated > 0) {
    print_error(format(
        "hipjit: {} kernels of algorithms were recorded with another build of hipjit, and this one "
        "may ask for others. Record the application again, or try the bundle with no compiler\n",
        outdated));
  }
  if (asks_for_algorithms(*parsed))
    compile_all(specialisations(*parsed,
                                targets_or_default(targets.empty() ? bundler.targets() : targets)));
  if (bundler.size() == 0) fail(ErrorKind::invalid_argument, "there is nothing to bundle");

  const std::string bytes = bundler.bytes();
  write_outputs({{output, bytes}});
  if (as_json) {
    print_json({{"bundle", output},
                {"targets", bundler.targets()},
                {"entries", bundler.size()},
                {"bytes", bytes.size()},
                {"failures", failures.size()},
                {"left_out", left_out},
                {"outdated", outdated}});
  } else if (!is_standard_output(output)) {
    print(format("{}: {} entries for {}, {}\n", output, bundler.size(),
                 join(bundler.targets(), ", "), human_size(bytes.size())));
  }
  return 0;
}

}  // namespace hipjit::cli
