#include "deploy/bundles/bundled.hpp"

#include "compile/keys.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

using Kind = Dependency::Kind;

/// The keys of all the code that runs on the request's target, the most specific first.
std::vector<Digest> keys_for(Request request, std::string_view kernels) {
  std::vector<Digest> keys;
  if (request.target.is_cpu()) {
    for (int level = processor_level(); level >= 1; --level)
      keys.push_back(bundle_key(for_processor_level(request, level), kernels));
    return keys;
  }
  keys.push_back(bundle_key(request, kernels));
  // AMD code that leaves a feature unset runs with either setting.
  const Strings parts = split(request.target.text(), ":");
  for (size_t i = 1; parts.size() > 2 && i < parts.size(); ++i) {
    request.target = parts[0] + ":" + parts[i];
    keys.push_back(bundle_key(request, kernels));
  }
  if (parts.size() > 1) {
    request.target = parts[0];
    keys.push_back(bundle_key(request, kernels));
  }
  return keys;
}

bool has_same_folders(const PortableEntry& entry, const Layout& here) {
  return std::ranges::equal(entry.folders, here.folders, [](const Folder& a, const Folder& b) {
    return a.flag == b.flag && a.given == b.given;
  });
}

}  // namespace

int processor_level() {
  __builtin_cpu_init();
  // Each level's other features come with these on every processor that was made.
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) return 4;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    return 3;
  return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt") ? 2 : 1;
}

Request for_processor_level(Request request, int level) {
  request.options.insert(request.options.begin(),
                         level == 1 ? "-march=x86-64" : format("-march=x86-64-v{}", level));
  return request;
}

Digest bundle_key(Request request, std::string_view kernels) {
  if (!request.target.features().empty()) {
    // Features may come in any order.
    Strings parts = split(request.target.text(), ":");
    if (!parts.empty()) std::sort(parts.begin() + 1, parts.end());
    request.target = join(parts, ":");
  }
  return portable_digest(std::move(request), kernels);
}

// An algorithm's kernels work only with the host code of their own release. An application's code
// owes hipjit nothing but the CPU device's interface, which is part of the bundle format.
bool BundleSearch::can_use(const Bundle& bundle) const {
  return m_author != Author::algorithm || bundle.info().kernels == embedded_headers().digest;
}

void BundleSearch::for_each_bundle(const Visitor& visit) {
  const auto try_bundle = [&](const std::string& label, const auto& open) {
    try {
      return visit(open(), label);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::system)
        fail(ErrorKind::invalid_argument, "HIPJIT_BUNDLES names {}, but {}", label, error.what());
      if (m_objections.emplace(label, error.what()).second)
        log::warn("ignoring the bundle {}: {}", label, error.what());
      return false;
    }
  };
  for (const std::string& path : split(environment("HIPJIT_BUNDLES").value_or(""), ":")) {
    if (try_bundle("'" + path + "'", [&] { return Bundle::open(path); })) return;
  }
  int number = 0;
  for (const std::string_view bytes : embedded_bundles()) {
    if (try_bundle(format("embedded {}", ++number), [&] { return Bundle::in_memory(bytes); }))
      return;
  }
}

std::optional<Reply> BundleSearch::take(PortableEntry entry, const std::string& label) {
  const Layout here(m_request, working_directory());
  const auto refuse = [&](const std::string& why) {
    log::info("the bundle {} is passed over for '{}': {}", label, m_request.name, why);
    m_objections[label] = why;
    return std::nullopt;
  };
  if (entry.name_is_fixed && entry.name != here.name)
    return refuse(format("it has this program under the name '{}'", entry.name));
  // Headers need not be installed, unless they are all that shows other folders to be the same.
  const bool is_in_place = has_same_folders(entry, here);
  if (!is_in_place && !can_move(entry, here)) {
    if (!entry.is_self_contained) return refuse("it has this program for other include folders");
    return Reply{std::move(entry.artifact)};
  }
  Dependencies dependencies;
  for (const PortableDependency& portable : entry.dependencies) {
    if (portable.folder >= std::ssize(here.folders))
      fail(ErrorKind::invalid_argument, "it is damaged: an entry names no folder");
    const Dependency& dependency = dependencies.emplace_back(placed(portable, here));
    const bool is_read = dependency.kind == Kind::contents;
    if (!is_file(dependency.path)) {
      if (is_read && !is_in_place)
        return refuse(format("the include folders differ, and '{}' is missing", dependency.path));
    } else if (!dependency.holds()) {
      return refuse(format("'{}' {}", dependency.path,
                           is_read ? "differs from the header that it was built with"
                                   : "was not there when it was built"));
    }
  }
  return Reply{placed_artifact(std::move(entry), here), std::move(dependencies)};
}

std::optional<Reply> BundleSearch::find() {
  std::optional<Reply> found;
  for_each_bundle([&](const Bundle& bundle, const std::string& label) {
    if (!can_use(bundle)) return false;
    for (const Digest& key : keys_for(m_request, bundle.info().kernels)) {
      const auto value = bundle.find(key);
      if (!value) continue;
      for (PortableEntry& entry : decode<std::vector<PortableEntry>>(*value)) {
        if (auto reply = take(std::move(entry), label)) found = std::move(reply);
        if (found && found->artifact.succeeded) return true;
      }
    }
    return false;
  });
  return found;
}

std::string BundleSearch::explain_miss() {
  for_each_bundle([&](const Bundle& bundle, const std::string& label) {
    const BundleInfo& info = bundle.info();
    m_objections.emplace(
        label, can_use(bundle) ? format("it has other programs, for {}", join(info.targets, ", "))
                               : format("its algorithms are those of another build of hipjit "
                                        "(version {}); build it again",
                                        info.made_by));
    return false;
  });
  if (m_objections.empty()) return {};
  std::string lines = format("\nNo bundle holds '{}' for {}", m_request.name, m_request.target);
  if (!m_request.options.empty()) lines += ", with the options " + join(m_request.options, " ");
  if (!m_request.name_expressions.empty())
    lines += ", with the names " + join(m_request.name_expressions, "; ");
  for (const auto& [label, why] : m_objections) lines += format("\n  {}: {}", label, why);
  return lines + "\nRecord it with hipjit run --record, and add it with hipjit bundle.";
}

}  // namespace hipjit
