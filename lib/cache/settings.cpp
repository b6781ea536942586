#include "cache/settings.hpp"

namespace hipjit {
namespace {

std::string cache_folder(const Settings& settings) {
  if (const auto folder = settings.get("HIPJIT_CACHE_DIR")) return settings.absolute(*folder);
  // The XDG specification has relative paths ignored.
  const auto xdg = settings.get("XDG_CACHE_HOME");
  if (xdg && xdg->starts_with('/')) return *xdg + "/hipjit";
  const auto home = settings.get("HOME");
  return home && home->starts_with('/') ? *home + "/.cache/hipjit" : "";
}

}  // namespace

CacheSettings CacheSettings::from(const Settings& settings) {
  CacheSettings cache;
  cache.enabled = settings.is_on("HIPJIT_CACHE", true);
  cache.folder = cache_folder(settings);
  cache.size_limit = settings.quantity("HIPJIT_CACHE_SIZE").value_or(cache.size_limit);
  cache.shared = settings.is_on("HIPJIT_CACHE_SHARED", false);
  return cache;
}

}  // namespace hipjit
