#include "specialisations.hpp"

#include <set>

#include "algorithms/dispatch/specialise.hpp"
#include "algorithms/recorded/kernel_survey.hpp"
#include "compile/default_target.hpp"
#include "compile/keys.hpp"
#include "deploy/cpu_levels.hpp"
#include "progress.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace hipjit::cli {
namespace {

constexpr const char* k_common_types = "int32,uint32,int64,uint64,float16,bfloat16,float32,float64";

/// An algorithm may have other kernels for small inputs than for large ones.
constexpr int k_largest_size_bits = 30;

constexpr int k_avx2_level = 3;

std::vector<Request> precompile(const Specialisation& task, const Compiler& compiler) {
  KernelSurvey survey(task.target, compiler);
  const Operand items = Operand::pointer(*task.type, nullptr);
  const Operand offsets = Operand::pointer(type_of<std::int32_t>(), nullptr);
  for (int bits = 4; bits <= k_largest_size_bits; ++bits) {
    const std::int64_t count = std::int64_t{1} << bits;
    task.workload->run(survey.policy(),
                       {*task.type, count, items, items, task.op, offsets, count / 16});
  }
  std::vector<Request> requests;
  for (const KernelSpec& kernel : survey.kernels()) {
    compile_kernel(kernel, task.target, compiler);
    requests.push_back(request_for_kernel(kernel, task.target));
  }
  return requests;
}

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

std::vector<Specialisation> specialisations(const cxxopts::ParseResult& parsed,
                                            const Strings& targets) {
  Strings types = listed(parsed, "type");
  if (types.empty() || std::erase(types, "common") > 0) append(types, split(k_common_types, ","));
  const Operand op =
      parsed.count("op") > 0 ? hipjit::op(parsed["op"].as<std::string>()).operand() : Operand();
  std::vector<Specialisation> tasks;
  for (const std::string& target : targets) {
    for (const std::string& name : types) {
      const Type& type = detail::named_type(name);
      for (const Workload* workload :
           choose_workloads(listed(parsed, "algorithm"), &Workload::is_common)) {
        if (!op.empty() || workload->accepts(type)) tasks.push_back({target, workload, &type, op});
      }
    }
  }
  if (tasks.empty())
    fail(ErrorKind::invalid_argument, "none of these algorithms takes any of these types");
  return tasks;
}

std::vector<Request> compile_all(const std::vector<Specialisation>& tasks,
                                 const Compiler& compiler) {
  std::mutex mutex;
  std::map<Digest, Request> kernels;
  run_in_parallel("compiling", tasks.size(), [&](std::size_t i) {
    const std::vector<Request> own = precompile(tasks[i], compiler);
    const std::scoped_lock lock(mutex);
    for (const Request& request : own) kernels.try_emplace(request_digest(request), request);
  });
  std::vector<Request> requests;
  for (auto& [digest, request] : kernels) requests.push_back(std::move(request));
  return requests;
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
