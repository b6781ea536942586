#include <nlohmann/json.hpp>

#include "specialisations.hpp"
#include "support/format.hpp"

namespace hipjit::cli {

int run_precompile(const Arguments& arguments) {
  cxxopts::Options options(
      "hipjit precompile",
      "Fill the cache with the algorithms' kernels, so that a first call compiles nothing.");
  options.add_options()("arch", "Targets (default: HIPJIT_ARCH, or this machine's GPU)",
                        cxxopts::value<Strings>(), "LIST")("json", "Report as JSON");
  add_algorithm_options(options);
  const auto parsed = parse(
      options, arguments,
      "  hipjit precompile --arch gfx90a,gfx942\n"
      "  hipjit precompile --arch sm_90 --type float32 --algorithm reduce --op 'max(a, b)'\n");
  if (!parsed) return 0;

  const Strings targets = targets_or_default(listed(*parsed, "arch"));
  const std::vector<RecordedCall> calls = named_calls(*parsed, targets);
  const std::size_t kernels = compile_all(calls, default_compiler()).size();
  if (parsed->count("json") > 0) {
    print_json({{"targets", targets}, {"specialisations", calls.size()}, {"kernels", kernels}});
  } else {
    print(format("{} kernels of {} specialisations are ready for {}\n", kernels, calls.size(),
                 join(targets, ", ")));
  }
  return 0;
}

}  // namespace hipjit::cli
