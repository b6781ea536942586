#include "deploy/bundles/bundle_keys.hpp"

#include <set>

#include "deploy/cpu_levels.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

/// Version 1 does not say who wrote a request, but its algorithms named all of theirs alike.
bool looks_generated(const MovableResult& result) {
  const Strings& names = result.artifact.lowered_names;
  return result.name == "generated" && (names.empty() || contains(names[0], "hipjit_"));
}

}  // namespace

Digest bundle_key(Request request, std::string_view salt) {
  // Features may come in any order.
  if (Strings features = request.target.features(); !features.empty()) {
    std::ranges::sort(features);
    request.target = request.target.processor() + ":" + join(features, ":");
  }
  return movable_digest(std::move(request), salt);
}

std::vector<Digest> suitable_keys(Request request, std::string_view salt) {
  std::vector<Digest> keys;
  if (request.target.is_cpu()) {
    for (int level = processor_level(); level >= 1; --level)
      keys.push_back(bundle_key(for_processor_level(request, level), salt));
    return keys;
  }
  // AMD code that leaves a feature unset runs with either setting.
  const std::string processor = request.target.processor();
  const Strings features = request.target.features();
  Strings targets = {request.target.text()};
  for (const std::string& feature : features) {
    if (features.size() > 1) targets.push_back(format("{}:{}", processor, feature));
  }
  if (!features.empty()) targets.push_back(processor);
  for (const std::string& target : targets) {
    request.target = target;
    keys.push_back(bundle_key(request, salt));
  }
  return keys;
}

BundledCalls calls_in(const Bundle& bundle) {
  const auto value = bundle.find(k_calls_key);
  return value ? decode<BundledCalls>(*value) : BundledCalls();
}

void for_each_result(const Bundle& bundle, const ResultVisitor& visit) {
  const std::vector<Digest> listed = calls_in(bundle).kernel_keys;
  const std::set kernel_keys(listed.begin(), listed.end());
  bundle.for_each([&](const Digest& key, const std::string& value) {
    if (key == k_calls_key) return;
    for (const MovableResult& result : decode<std::vector<MovableResult>>(value)) {
      const bool is_kernel =
          bundle.is_version_1() ? looks_generated(result) : kernel_keys.contains(key);
      visit(key, result, is_kernel ? Author::algorithm : Author::application);
    }
  });
}

}  // namespace hipjit
