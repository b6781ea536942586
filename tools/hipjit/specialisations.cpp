#include "specialisations.hpp"

#include "algorithms/recorded/record_call.hpp"
#include "compile/default_target.hpp"
#include "deploy/cpu_levels.hpp"
#include "progress.hpp"
#include "support/error.hpp"

namespace hipjit::cli {
namespace {

constexpr const char* k_common_types = "int32,uint32,int64,uint64,float16,bfloat16,float32,float64";

constexpr int k_avx2_level = 3;

}  // namespace

void add_algorithm_options(cxxopts::Options& options) {
  auto add = options.add_options("Algorithm");
  add("algorithm", "Of " + workload_names() + " (default: sort, scan and reduce)",
      cxxopts::value<Strings>(), "LIST");
  add("type", format("Types, or common for the default: {}", k_common_types),
      cxxopts::value<Strings>(), "LIST");
  add("op", "The operator or comparator, as given to hipjit::op", cxxopts::value<std::string>(),
      "TEXT");
}

bool asks_for_algorithms(const cxxopts::ParseResult& parsed) {
  return parsed.count("algorithm") + parsed.count("type") + parsed.count("op") > 0;
}

Strings targets_or_default(const Strings& targets) {
  Strings distinct;
  for (const std::string& given : targets.empty() ? Strings{"native"} : targets) {
    const std::string target = given == "native" ? default_target().text() : given;
    if (!has(distinct, target)) distinct.push_back(target);
  }
  return distinct;
}

std::vector<RecordedCall> named_calls(const cxxopts::ParseResult& parsed, const Strings& targets) {
  Strings types = listed(parsed, "type");
  if (types.empty() || std::erase(types, "common") > 0) append(types, split(k_common_types, ","));
  const Operand op =
      parsed.count("op") > 0 ? hipjit::op(parsed["op"].as<std::string>()).operand() : Operand();
  const auto workloads = choose_workloads(listed(parsed, "algorithm"), &Workload::is_common);
  const Operand offsets = Operand::pointer(type_of<std::int32_t>(), nullptr);
  // Any size would do that the workloads can cut into several rows.
  constexpr std::int64_t k_items = 1 << 10;
  const auto calls = calls_made_by(targets.at(0), [&](const Policy& policy) {
    for (const std::string& name : types) {
      const Type& type = detail::named_type(name);
      const Operand items = Operand::pointer(type, nullptr);
      for (const Workload* workload : workloads) {
        if (!op.empty() || workload->accepts(type))
          workload->run(policy, {type, k_items, items, items, op, offsets, k_items / 16});
      }
    }
  });
  if (calls.empty())
    fail(ErrorKind::invalid_argument, "none of these algorithms takes any of these types");
  return for_targets(calls, targets);
}

std::vector<Request> compile_all(const std::vector<RecordedCall>& calls, const Compiler& compiler) {
  CompiledCalls compiled = compile_calls(calls, compiler, run_in_parallel);
  append(compiled.failures, compiled.refusals);
  if (!compiled.failures.empty()) throw Error(ErrorKind::compilation, compiled.failures[0]);
  return std::move(compiled.kernels);
}

void add_processor_option(cxxopts::Options& options) {
  options.add_options()(
      "cpu-level",
      "x86-64 levels, 1 to 4, of bundled or embedded CPU code (default: 3 and this machine's)",
      cxxopts::value<Strings>(), "LIST");
}

std::vector<int> processor_levels(const cxxopts::ParseResult& parsed, std::set<int> fallback) {
  std::set<int> levels;
  for (const std::string& level : listed(parsed, "cpu-level")) {
    if (!has({"1", "2", "3", "4"}, level))
      fail(ErrorKind::invalid_argument, "--cpu-level is '{}', but must be 1, 2, 3 or 4", level);
    levels.insert(std::stoi(level));
  }
  if (levels.empty()) levels = std::move(fallback);
  if (levels.empty()) levels = {k_avx2_level, processor_level()};
  return {levels.begin(), levels.end()};
}

}  // namespace hipjit::cli
