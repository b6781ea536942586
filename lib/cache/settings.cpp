#include "cache/settings.hpp"

#include "support/error.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

std::string cache_folder() {
  if (const auto folder = environment("HIPJIT_CACHE_DIR")) {
    return folder->starts_with('/') ? *folder : working_directory() + "/" + *folder;
  }
  // The XDG specification has relative paths ignored.
  const auto xdg = environment("XDG_CACHE_HOME");
  if (xdg && xdg->starts_with('/')) return *xdg + "/hipjit";
  const auto home = environment("HOME");
  return home && home->starts_with('/') ? *home + "/.cache/hipjit" : "";
}

}  // namespace

bool switch_variable(const char* name, bool fallback) {
  const auto value = environment(name);
  if (!value) return fallback;
  if (*value == "on" || *value == "1") return true;
  if (*value == "off" || *value == "0") return false;
  fail(ErrorKind::invalid_argument, "{} is '{}', but must be on or off", name, *value);
}

CacheSettings CacheSettings::from_environment() {
  CacheSettings settings;
  settings.enabled = switch_variable("HIPJIT_CACHE", true);
  settings.folder = cache_folder();
  settings.size_limit = environment_quantity("HIPJIT_CACHE_SIZE").value_or(settings.size_limit);
  settings.shared = switch_variable("HIPJIT_CACHE_SHARED", false);
  return settings;
}

}  // namespace hipjit
