#include "deploy/bundles/bundle_source.hpp"

#include <cerrno>
#include <filesystem>
#include <set>

#include "compile/embedded.hpp"
#include "deploy/bundles/bundle_keys.hpp"
#include "deploy/bundles/header_check.hpp"
#include "deploy/cpu_levels.hpp"
#include "support/log.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

struct BundleLocation {
  std::string file;
  std::string_view embedded;  ///< Empty if the file is the bundle.

  Bundle open() const { return embedded.data() ? Bundle::in_memory(embedded) : Bundle::open(file); }
  std::string label() const {
    return format("{}'{}'", embedded.data() ? "embedded in " : "", file);
  }

  /// Where a command should write the bundle that replaces this one.
  std::string output() const {
    return embedded.data() ? std::filesystem::path(file).filename().string() + ".hjb" : file;
  }
};

/// The text as one word of a POSIX shell's command, which no program takes for an option.
std::string shell_word(const std::string& text) {
  const auto is_plain = [](char c) {
    return is_identifier_character(c) || std::string_view("+,-./:=@").find(c) != std::string::npos;
  };
  std::string word = text.starts_with('-') ? "./" + text : text;
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

bool is_of_this_build(const Bundle& bundle) {
  return bundle.info().kernels == embedded_headers().digest;
}

struct Hit {
  Compilation compilation;
  bool is_provisional;
};

class BundleSearch {
 public:
  explicit BundleSearch(const Query& query)
      : m_query(query),
        m_request(query.job.request),
        m_is_algorithm(query.provenance.author == Author::algorithm) {
    for (std::string& path : query.settings.list("HIPJIT_BUNDLES", ":"))
      m_locations.push_back({std::move(path)});
    for (EmbeddedBundle& bundle : embedded_bundles())
      m_locations.push_back({std::move(bundle.file), bundle.bytes});
  }

  /// The first result that is sure to be right, or else any that may be.
  std::optional<Hit> find() {
    std::optional<Hit> found;
    for_each_bundle([&](const Bundle& bundle, const BundleLocation& location) {
      for (const std::string& salt : salts_in(bundle)) {
        for (const Digest& key : suitable_keys(m_request, salt)) {
          const auto value = bundle.find(key);
          if (!value) continue;
          for (MovableResult& result : decode<std::vector<MovableResult>>(*value)) {
            if (auto hit = accept(std::move(result), location)) found = std::move(hit);
            if (found && !found->is_provisional) return true;
          }
        }
      }
      return false;
    });
    return found;
  }

  /// `cause` says why nothing can be compiled here.
  std::string explain_miss(const std::string& cause) {
    if (m_locations.empty()) return cause;
    std::string command;
    std::set<std::string> targets = {m_request.target.text()};
    for_each_bundle([&](const Bundle& bundle, const BundleLocation& location) {
      const BundleInfo& info = bundle.info();
      m_objections.emplace(
          location.label(),
          m_is_algorithm && !is_of_this_build(bundle)
              ? format("its algorithms are those of another build of hipjit (version {})",
                       info.made_by)
              : format("it has other programs, for {}", join(info.targets, ", ")));
      if (&location == m_locations.data()) targets.insert(info.targets.begin(), info.targets.end());
      if (command.empty() && m_is_algorithm) command = command_to_renew(bundle, location);
      return false;
    });
    std::string lines = format(
        "{}\nRun that command where there is a compiler, and use the bundle that it writes.\n"
        "No bundle holds '{}' for {}",
        command.empty() ? command_to_record(targets) : command, m_request.name, m_request.target);
    if (!m_request.options.empty()) lines += ", with the options " + join(m_request.options, " ");
    if (!m_request.name_expressions.empty())
      lines += ", with the names " + join(m_request.name_expressions, "; ");
    for (const auto& [label, why] : m_objections) lines += format("\n  {}: {}", label, why);
    return format("{}\nIt cannot be compiled here: {}", lines, cause);
  }

 private:
  /// Stops when `visit` returns true.
  void for_each_bundle(const std::function<bool(const Bundle&, const BundleLocation&)>& visit) {
    for (const BundleLocation& location : m_locations) {
      try {
        if (visit(location.open(), location)) return;
      } catch (const Error& error) {
        const std::string label = location.label();
        if (error.kind() == ErrorKind::system)
          fail(ErrorKind::invalid_argument, "HIPJIT_BUNDLES names {}, but {}", label, error.what());
        if (m_unusable.insert(label).second)
          log::warn("ignoring the bundle {}: {}", label, error.what());
        m_objections[label] = error.what();
      }
    }
  }

  // An algorithm's kernels work only with the host code of their own build. An application's code
  // owes hipjit nothing but the CPU device's interface, which is part of the bundle format.
  Strings salts_in(const Bundle& bundle) const {
    if (!m_is_algorithm) return bundle.info().application_salts;
    return is_of_this_build(bundle) ? Strings{bundle.info().kernels} : Strings();
  }

  std::optional<Hit> accept(MovableResult result, const BundleLocation& location) {
    const SearchPath here(m_request, m_query.settings.working_directory());
    HeaderCheck check = check_headers(result, m_request, here);
    if (!check.objection.empty()) {
      log::info("the bundle {} is passed over for '{}': {}", location.label(), m_request.name,
                check.objection);
      m_objections[location.label()] = check.objection;
      return std::nullopt;
    }
    // A bundled failure stands only where no compiler can give a second opinion.
    const bool is_provisional = check.is_provisional || !result.artifact.succeeded;
    return Hit{
        Compilation::of({moved_artifact(std::move(result), here), std::move(check.dependencies)},
                        Origin::bundle),
        is_provisional};
  }

  /// Empty if building this bundle's calls again would give the same kernels.
  std::string command_to_renew(const Bundle& bundle, const BundleLocation& location) const {
    const std::string output = shell_word(location.output());
    if (bundle.is_version_1()) {
      const auto recording = std::filesystem::path(location.output()).replace_extension("hjr");
      return format("hipjit bundle {} {} -o {}", shell_word(recording), shell_word(location.file),
                    output);
    }
    const BundledCalls bundled = calls_in(bundle);
    if (bundled.calls.empty()) return {};
    std::set<std::string> targets;
    for (const RecordedCall& call : bundled.calls) targets.insert(call.target.text());
    std::string options;
    if (targets.insert(m_request.target.text()).second)
      options = " --arch " + shell_word(join({targets.begin(), targets.end()}, ","));
    const auto runs_here = [](int level) { return level <= processor_level(); };
    if (m_request.target.is_cpu() && std::ranges::none_of(bundled.cpu_levels, runs_here)) {
      options += format(" --cpu-level {}", processor_level());
      for (const int level : bundled.cpu_levels) options += format(",{}", level);
    }
    if (options.empty() && is_of_this_build(bundle)) return {};
    return format("hipjit bundle {}{} -o {}", shell_word(location.file), options, output);
  }

  /// The program's arguments are left out, since they may hold secrets.
  std::string command_to_record(const std::set<std::string>& targets) const {
    const BundleLocation& first = m_locations[0];
    const std::string recording = shell_word(format("{}.hjr", program_invocation_short_name));
    return format("hipjit run --record {0} -- {1} && hipjit bundle {0} {2}--arch {3} -o {4}",
                  recording, shell_word(program_invocation_name),
                  m_unusable.contains(first.label()) ? "" : shell_word(first.file) + " ",
                  shell_word(join({targets.begin(), targets.end()}, ",")),
                  shell_word(first.output()));
  }

  const Query& m_query;
  const Request& m_request;
  bool m_is_algorithm;
  std::vector<BundleLocation> m_locations;
  std::map<std::string, std::string> m_objections;  ///< By the bundle's label.
  std::set<std::string> m_unusable;
};

}  // namespace

Compilation BundleSource::answer(Query& query, const Sources& later) {
  BundleSearch search(query);
  const std::optional<Hit> hit = search.find();
  if (hit && !hit->is_provisional) return hit->compilation;
  try {
    Compilation compiled = later.ask(query);
    const bool lacks_headers =
        hit && hit->compilation.artifact->succeeded && !compiled.artifact->succeeded;
    return lacks_headers ? hit->compilation : compiled;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::toolchain) throw;
    if (hit) return hit->compilation;
    throw Error(error.kind(), search.explain_miss(error.what()));
  }
}

}  // namespace hipjit
