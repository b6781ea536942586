#include <nlohmann/json.hpp>

#include "cache/disk_store.hpp"
#include "command.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"

namespace hipjit::cli {

int run_cache(const Arguments& arguments) {
  cxxopts::Options options("hipjit cache", "Show, trim or clear the disk cache.");
  options.add_options()("action", "", cxxopts::value<std::string>()->default_value("stats"))(
      "size", "What trim leaves at most (default: HIPJIT_CACHE_SIZE)",
      cxxopts::value<std::string>(), "SIZE")("json", "Report as JSON");
  options.positional_help("stats|trim|clear").parse_positional("action");
  const auto parsed =
      parse(options, arguments,
            "  hipjit cache stats --json\n  hipjit cache trim --size 500M\n  hipjit cache clear\n");
  if (!parsed) return 0;

  CacheSettings settings = CacheSettings::from(Settings::capture());
  settings.enabled = true;  // Bypassing the cache does not make its files go away.
  DiskStore store(settings);
  if (!store.problem().empty())
    fail(ErrorKind::invalid_argument, "there is no usable cache: {}", store.problem());

  const auto action = (*parsed)["action"].as<std::string>();
  DiskStore::Usage usage;
  if (action == "stats") {
    usage = store.usage();
  } else if (action == "clear") {
    usage = store.trim(0);
    if (usage.entries > 0)
      fail(ErrorKind::system, "cannot remove {} entries from '{}'", usage.entries, settings.folder);
  } else if (action == "trim") {
    usage = store.trim(parsed->count("size") > 0
                           ? parse_quantity((*parsed)["size"].as<std::string>(), "--size")
                           : settings.size_limit);
  } else {
    fail(ErrorKind::invalid_argument, "the action is '{}', but must be stats, trim or clear",
         action);
  }

  if (parsed->count("json") > 0) {
    print_json({{"folder", settings.folder},
                {"entries", usage.entries},
                {"bytes", usage.bytes},
                {"limit_bytes", settings.size_limit}});
  } else {
    print(format("folder   {}\nentries  {}\nsize     {} of {}\n", settings.folder, usage.entries,
                 human_size(usage.bytes), human_size(settings.size_limit)));
  }
  return 0;
}

}  // namespace hipjit::cli
