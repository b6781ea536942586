#include "commands/compile/explain.hpp"

#include "compile/embedded.hpp"
#include "compile/keys.hpp"
#include "compile/options.hpp"
#include "deploy/default_compiler.hpp"
#include "support/serialize.hpp"

namespace hipjit::cli {
namespace {

/// The parts of a cache key, apart.
struct Note {
  Digest source{};
  std::string name;
  Strings options;
  Strings name_expressions;
  Target target;
  OutputKind output = OutputKind::code;
  std::string toolchain;
  Digest toolchain_contents{};
  EngineKind engine = EngineKind::command;
  std::string build;
  std::string directory;  ///< Only where it matters.
  bool succeeded = false;

  static auto fields(auto& self) {
    return std::tie(self.source, self.name, self.options, self.name_expressions, self.target,
                    self.output, self.toolchain, self.toolchain_contents, self.engine, self.build,
                    self.directory, self.succeeded);
  }
};

Note note_of(const Job& job, bool succeeded) {
  const Request& request = job.request;
  const Toolchain& toolchain = job.toolchain;
  return {digest_of(request.source),
          request.name,
          request.options,
          request.name_expressions,
          request.target,
          request.output,
          toolchain.clang.empty() ? toolchain.vendor_library : toolchain.clang,
          digest_of(encode(toolchain.fingerprint, toolchain.include_folder)),
          job.engine,
          build_identity(),
          names_relative_path(request.options) ? job.working_directory : "",
          succeeded};
}

/// The last compile for the same target is the fairest to compare with; any other is second best.
std::array<Digest, 2> note_keys(const std::string& file, const Target& target) {
  constexpr std::string_view k_kind = "last compile, version 1";
  return {digest_of(encode(k_kind, file, target)), digest_of(encode(k_kind, file))};
}

std::string changes_between(const Strings& was, const Strings& is) {
  Strings changes;
  for (const std::string& word : is) {
    if (!has(was, word)) changes.push_back("added " + word);
  }
  for (const std::string& word : was) {
    if (!has(is, word)) changes.push_back("removed " + word);
  }
  return changes.empty() ? "in their order" : join(changes, ", ");
}

Strings differences(const Note& was, const Note& is) {
  Strings found;
  const auto add = [&](bool differs, const std::string& reason) {
    if (differs) found.push_back(reason);
  };
  add(was.source != is.source, "the source differs");
  add(was.name != is.name, format("the source's name differs: it was '{}'", was.name));
  add(was.options != is.options, "the options differ: " + changes_between(was.options, is.options));
  add(was.name_expressions != is.name_expressions,
      "the name expressions differ: " + changes_between(was.name_expressions, is.name_expressions));
  add(was.target != is.target, format("the target differs: it was {}", was.target));
  add(was.output != is.output, "the kind of output differs");
  if (was.target.platform() == is.target.platform()) {
    add(was.toolchain != is.toolchain, format("the toolchain differs: it was {}", was.toolchain));
    add(was.toolchain == is.toolchain && was.toolchain_contents != is.toolchain_contents,
        "the toolchain differs: its files have changed");
    add(was.toolchain == is.toolchain && was.engine != is.engine, "the engine differs");
  }
  add(was.build != is.build, "hipjit's build differs");
  add(was.options == is.options && was.directory != is.directory,
      format("the working directory, which relative paths start from, differs: it was '{}'",
             was.directory));
  return found;
}

Strings broken(const Dependencies& dependencies) {
  Strings found;
  for (const Dependency& dependency : dependencies) {
    if (dependency.holds()) continue;
    const char* what = "the header '{}' has changed";
    if (!stamp_of(dependency.path)) what = "'{}' is gone";
    if (dependency.kind == Dependency::Kind::absent) what = "'{}' is new on the search path";
    found.push_back(replace_all(what, "{}", dependency.path));
  }
  return found;
}

}  // namespace

CompileHistory::CompileHistory(const Request& request, const std::string& file)
    : m_job{request}, m_file(file) {
  const Settings settings = Settings::capture();
  add_options_from_environment(m_job.request, settings);
  try {
    complete_job(m_job, settings);
    m_disk.emplace(m_job.cache);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::toolchain) throw;
  }
}

Strings CompileHistory::reasons_to_compile() {
  if (!m_disk) return {};
  if (!m_disk->problem().empty()) return {"there is no disk cache: " + m_disk->problem()};
  if (const auto entry = m_disk->get(cache_key(m_job))) return broken(entry->dependencies);
  for (const Digest& key : note_keys(m_file, m_job.request.target)) {
    const auto entry = m_disk->get(key);
    if (!entry) continue;
    const auto last = decode<Note>(entry->value);
    Strings reasons = differences(last, note_of(m_job, false));
    append(reasons, broken(entry->dependencies));
    if (!reasons.empty()) return reasons;
    return {last.succeeded ? "nothing differs: the entry was evicted or damaged, or the source "
                             "reads the clock with __TIME__ or the like"
                           : "the last compile failed, and failures are not cached"};
  }
  return {"this file has not been compiled with this cache before"};
}

void CompileHistory::remember(const Dependencies& dependencies, bool succeeded) {
  if (!m_disk) return;
  const auto entry =
      std::make_shared<const Entry>(Entry{dependencies, encode(note_of(m_job, succeeded))});
  for (const Digest& key : note_keys(m_file, m_job.request.target)) {
    const auto known = m_disk->get(key);
    if (!known || encode(*known) != encode(*entry)) m_disk->put(key, entry);
  }
}

}  // namespace hipjit::cli
