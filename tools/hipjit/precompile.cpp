#include <nlohmann/json.hpp>
#include <set>

#include "compile/default_target.hpp"
#include "progress.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "workloads.hpp"

namespace hipjit::cli {
namespace {

constexpr const char* k_common_types = "int32,uint32,int64,uint64,float16,bfloat16,float32,float64";

/// An algorithm may have other kernels for small inputs than for large ones.
constexpr int k_largest_size_bits = 30;

struct Task {
  std::string target;
  const Workload* workload;
  const Type* type;
};

/// Returns the digests of the task's kernels.
std::set<Digest> precompile(const Task& task, const Operand& op) {
  std::vector<std::string> objects;
  const Operand items = Operand::pointer(*task.type, nullptr);
  const Operand offsets = Operand::pointer(type_of<std::int32_t>(), nullptr);
  for (int bits = 4; bits <= k_largest_size_bits; ++bits) {
    const std::int64_t count = std::int64_t{1} << bits;
    task.workload->run(par.compiling_for(task.target, &objects),
                       {*task.type, count, items, items, op, offsets, count / 16});
  }
  std::set<Digest> digests;
  for (const std::string& object : objects) digests.insert(digest_of(object));
  return digests;
}

}  // namespace

int run_precompile(const Arguments& arguments) {
  cxxopts::Options options(
      "hipjit precompile",
      "Fill the cache with the algorithms' kernels, so that a first call compiles nothing.");
  auto add = options.add_options();
  add("arch", "Targets (default: HIPJIT_ARCH, or this machine's GPU)", cxxopts::value<Strings>(),
      "LIST");
  add("type", text("Types (default: {})", k_common_types), cxxopts::value<Strings>(), "LIST");
  add("algorithm", "Of " + workload_names() + " (default: sort, scan and reduce)",
      cxxopts::value<Strings>(), "LIST");
  add("op", "The operator or comparator, as given to hipjit::op", cxxopts::value<std::string>(),
      "TEXT");
  add("json", "Report as JSON");
  const auto parsed = parse(
      options, arguments,
      "  hipjit precompile --arch gfx90a,gfx942\n"
      "  hipjit precompile --arch sm_90 --type float32 --algorithm reduce --op 'max(a, b)'\n");
  if (!parsed) return 0;

  Strings targets = listed(*parsed, "arch");
  if (targets.empty()) targets = {default_target()};
  const Strings named_types = listed(*parsed, "type");
  const Operand op =
      parsed->count("op") > 0 ? hipjit::op((*parsed)["op"].as<std::string>()).operand() : Operand();
  std::vector<Task> tasks;
  for (const std::string& target : targets) {
    for (const std::string& name : named_types.empty() ? split(k_common_types, ",") : named_types) {
      const Type& type = detail::named_type(name);
      for (const Workload* workload :
           choose_workloads(listed(*parsed, "algorithm"), &Workload::is_common)) {
        if (!op.empty() || workload->accepts(type)) tasks.push_back({target, workload, &type});
      }
    }
  }
  if (tasks.empty())
    fail(ErrorKind::invalid_argument, "none of these algorithms takes any of these types");

  std::mutex mutex;
  std::set<Digest> kernels;
  run_in_parallel("compiling", tasks.size(), [&](std::size_t i) {
    std::set<Digest> own = precompile(tasks[i], op);
    const std::scoped_lock lock(mutex);
    kernels.merge(own);
  });
  if (parsed->count("json") > 0) {
    print_json(
        {{"targets", targets}, {"specialisations", tasks.size()}, {"kernels", kernels.size()}});
  } else {
    print(text("{} kernels of {} specialisations are ready for {}\n", kernels.size(), tasks.size(),
               join(targets, ", ")));
  }
  return 0;
}

}  // namespace hipjit::cli
