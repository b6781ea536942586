#include <cstdio>
#include <nlohmann/json.hpp>

#include "command.hpp"
#include "runtime/devices.hpp"
#include "support/error.hpp"

namespace hipjit::cli {
namespace {

constexpr std::string_view k_examples = R"(  hipjit devices
  HIPJIT_DEVICE=cpu hipjit devices --json
)";

nlohmann::ordered_json as_json(const DeviceProperties& device, bool is_default) {
  return {{"id", device.id},
          {"default", is_default},
          {"name", device.name},
          {"target", device.target},
          {"driver", device.driver},
          {"wave_size", device.wave_size},
          {"multiprocessors", device.multiprocessors},
          {"max_threads_per_block", device.max_threads_per_block},
          {"shared_memory_per_block", device.shared_memory_per_block},
          {"l2_cache_size", device.l2_cache_size},
          {"total_memory", device.total_memory}};
}

}  // namespace

int run_devices(const Arguments& arguments) {
  cxxopts::Options options("hipjit devices", "Lists the devices; * marks the default one.");
  options.add_options()("json", "Report as JSON");
  const auto parsed = parse(options, arguments, k_examples);
  if (!parsed) return 0;

  Strings problems = gpu_problems();
  const Backend* chosen = nullptr;
  try {
    chosen = &default_backend();
  } catch (const Error& error) {
    std::erase_if(problems,
                  [&](const std::string& known) { return contains(error.what(), known); });
    problems.emplace_back(error.what());
  }

  auto devices = nlohmann::ordered_json::array();
  static constexpr std::string_view k_row = "{} {:<12}{:<24}{:>5}{:>7}{:>12}  {}\n";
  std::string table = format(k_row, ' ', "device", "target", "wave", "units", "memory", "name");
  for (const Backend* backend : all_backends()) {
    const DeviceProperties& device = backend->properties();
    devices.push_back(as_json(device, backend == chosen));
    table +=
        format(k_row, backend == chosen ? '*' : ' ', device.id, device.target, device.wave_size,
               device.multiprocessors, human_size(device.total_memory), device.name);
  }
  if (parsed->count("json") != 0) {
    print_json({{"devices", devices}, {"problems", problems}});
  } else {
    print(table);
    for (const std::string& problem : problems)
      std::fprintf(stderr, "hipjit: %s\n", problem.c_str());
  }
  return chosen != nullptr ? 0 : 1;
}

}  // namespace hipjit::cli
