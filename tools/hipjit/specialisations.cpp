#include "specialisations.hpp"

#include <set>

#include "compile/default_target.hpp"
#include "progress.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace hipjit::cli {
namespace {

constexpr const char* k_common_types = "int32,uint32,int64,uint64,float16,bfloat16,float32,float64";

/// An algorithm may have other kernels for small inputs than for large ones.
constexpr int k_largest_size_bits = 30;

/// Returns the digests of the task's kernels.
std::set<Digest> precompile(const Specialisation& task) {
  std::vector<std::string> objects;
  const Operand items = Operand::pointer(*task.type, nullptr);
  const Operand offsets = Operand::pointer(type_of<std::int32_t>(), nullptr);
  for (int bits = 4; bits <= k_largest_size_bits; ++bits) {
    const std::int64_t count = std::int64_t{1} << bits;
    task.workload->run(par.compiling_for(task.target, &objects),
                       {*task.type, count, items, items, task.op, offsets, count / 16});
  }
  std::set<Digest> digests;
  for (const std::string& object : objects) digests.insert(digest_of(object));
  return digests;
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
    const std::string target = given == "native" ? default_target() : given;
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

std::size_t compile_all(const std::vector<Specialisation>& tasks) {
  std::mutex mutex;
  std::set<Digest> kernels;
  run_in_parallel("compiling", tasks.size(), [&](std::size_t i) {
    std::set<Digest> own = precompile(tasks[i]);
    const std::scoped_lock lock(mutex);
    kernels.merge(own);
  });
  return kernels.size();
}

}  // namespace hipjit::cli
