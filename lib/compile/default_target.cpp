#include "compile/default_target.hpp"

#include "compile/options.hpp"
#include "compile/toolchains.hpp"
#include "support/error.hpp"
#include "toolchain/gpu_libraries.hpp"

namespace hipjit {
namespace {

std::optional<Target> find_default_target(const Settings& settings, bool is_optional) {
  const std::optional<Vendor> chosen = platform_from_environment(settings);
  const auto fallback = settings.get("HIPJIT_ARCH");
  for (const Vendor vendor : {Vendor::amd, Vendor::nvidia}) {
    if (chosen.value_or(vendor) != vendor) continue;
    // Loading the HIP runtime takes longer than a compile, so not where it can only find nothing.
    const bool may_find = may_have_hardware(vendor) || is_gpu_library_loaded(vendor);
    if (!may_find && (fallback || is_optional)) continue;
    if (auto target = current_gpu(vendor, settings)) return target;
  }
  return fallback;
}

// From version 7 on, hipRTC accepts several architectures, and returns code for only the last of
// them in alphabetical order. That code is of no use if the GPU is one of the others.
ChosenTarget choose_among(Strings names, const Settings& settings) {
  const auto toolchain = toolchain_if_any(Platform::amd, settings);
  const unsigned major = toolchain ? toolchain->hip_version.major : 0;
  const bool are_amd = std::ranges::all_of(names, [](const Target& t) { return t.is_amd(); });
  const std::string all = join(names, " and ");
  if (!are_amd || (major != 0 && major < 7)) {
    fail(ErrorKind::invalid_argument,
         "a program is compiled for one architecture at a time, but the options name {}", all);
  }
  std::ranges::sort(names, std::greater());
  const Target gpu = find_default_target(settings, true).value_or(Target());
  const auto fits = std::ranges::find_if(names, [&](const Target& t) { return t.runs_on(gpu); });
  const Target target = fits != names.end() ? *fits : names[0];
  return {target,
          format("warning: the options name {}, and the code is for {} alone\n", all, target)};
}

}  // namespace

Target default_target(const Settings& settings) {
  if (auto target = find_default_target(settings, false)) return std::move(*target);
  fail(ErrorKind::invalid_argument,
       "no architecture is given and there is no GPU to ask; pass one, such as "
       "--offload-arch=gfx90a, or set HIPJIT_ARCH");
}

ChosenTarget take_target(Strings& options, const Settings& settings) {
  Strings names = extract_targets(options);
  if (names.empty()) names.emplace_back("native");
  for (std::string& name : names) {
    if (name == "native") name = default_target(settings).text();
  }
  return names.size() == 1 ? ChosenTarget{names[0]} : choose_among(std::move(names), settings);
}

}  // namespace hipjit
