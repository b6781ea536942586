#include "bundler.hpp"

#include "algorithms/dispatch/specialise.hpp"
#include "compile/embedded.hpp"
#include "compile/keys.hpp"
#include "compile/toolchains.hpp"
#include "deploy/bundles/bundled.hpp"
#include "progress.hpp"
#include "restaging.hpp"
#include "runtime/program.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"
#include "workloads.hpp"

namespace hipjit::cli {
namespace {

using Kind = Dependency::Kind;

constexpr int k_avx2_level = 3;

/// The recorded request that this thread is building.
thread_local const RecordedRequest* replaying = nullptr;

bool is_link(const RecordedRequest& recorded) { return !recorded.request.link_inputs.empty(); }

bool is_outdated(const RecordedRequest& recorded) {
  return recorded.author == Author::algorithm && recorded.is_of_other_build;
}

/// A machine with no toolchain, or with another, must still find the entry.
void keep_only_applications(PortableEntry& entry, const Layout& layout) {
  std::erase_if(entry.folders, [](const Folder& folder) { return folder.flag.empty(); });
  std::erase_if(entry.dependencies, [&](const PortableDependency& dependency) {
    if (dependency.folder == PortableDependency::k_no_folder)
      return dependency.kind != Kind::contents || !layout.is_applications(dependency.path);
    return dependency.folder >= std::ssize(entry.folders) ||
           (dependency.kind != Kind::contents && dependency.kind != Kind::absent);
  });
  const auto place = [](const PortableDependency& dependency) {
    return std::tie(dependency.folder, dependency.path);
  };
  std::ranges::stable_sort(entry.dependencies, {}, place);
  const auto repeats = std::ranges::unique(entry.dependencies, {}, place);
  entry.dependencies.erase(repeats.begin(), repeats.end());
}

}  // namespace

void add_processor_option(cxxopts::Options& options) {
  options.add_options()(
      "cpu-level",
      "x86-64 levels, 1 to 4, of bundled or embedded CPU code (default: 3 and this machine's)",
      cxxopts::value<Strings>(), "LIST");
}

std::vector<int> processor_levels(const cxxopts::ParseResult& parsed) {
  std::set<int> levels;
  for (const std::string& level : listed(parsed, "cpu-level")) {
    if (!has({"1", "2", "3", "4"}, level))
      fail(ErrorKind::invalid_argument, "--cpu-level is '{}', but must be 1, 2, 3 or 4", level);
    levels.insert(std::stoi(level));
  }
  if (levels.empty()) levels = {k_avx2_level, processor_level()};
  return {levels.begin(), levels.end()};
}

Bundler::Bundler(std::vector<int> processor_levels)
    : m_processor_levels(std::move(processor_levels)) {
  intercept_requests([this](const Request& request, const Provenance& provenance) {
    return add(request, provenance.author);
  });
}

Bundler::~Bundler() { intercept_requests({}); }

Compilation Bundler::add(const Request& request, Author author) {
  {
    const std::lock_guard lock(m_mutex);
    m_requests.try_emplace(request_digest(request), request);
    m_targets.insert(request.target.text());
  }
  if (!request.target.is_cpu()) return build(request, author);
  Compilation compilation;
  for (const int level : m_processor_levels) {
    compilation = build(for_processor_level(request, level), author);
    if (!compilation.artifact->succeeded) break;
  }
  return compilation;
}

Compilation Bundler::build(const Request& request, Author author) {
  const RecordedRequest recorded =
      replaying ? *replaying : RecordedRequest{.directory = working_directory()};
  const Toolchain toolchain = toolchain_for(request.target.platform());
  const Restaged restaged(request, recorded, m_headers, toolchain);
  Compilation compilation = compile_exactly(restaged.request());

  const Layout layout(request, recorded.directory, &toolchain);
  // What was recorded comes first and stands: here, some of those files were never looked for.
  Dependencies dependencies;
  std::vector<std::string_view> texts;
  for (const RecordedFile& file : recorded.files) {
    dependencies.push_back({file.path, file.kind, file.digest});
    if (const auto found = m_headers.find(file.digest); found != m_headers.end())
      texts.push_back(found->second);
  }
  std::ranges::copy_if(*compilation.dependencies, std::back_inserter(dependencies),
                       [&](const Dependency& found) {
                         return found.kind == Kind::contents && found.path.starts_with('/') &&
                                !restaged.is_copy(found.path);
                       });
  PortableEntry entry = make_portable(request, layout, *compilation.artifact, dependencies, texts);
  keep_only_applications(entry, layout);
  if (author == Author::algorithm && entry.dependencies.empty()) entry.is_self_contained = true;

  const std::lock_guard lock(m_mutex);
  m_entries[bundle_key(request)].insert(encode(entry));
  return compilation;
}

Bundler::Replayed Bundler::replay(const Recording& recording, const Strings& targets) {
  for (const std::string& header : recording.headers) m_headers[digest_of(header)] = header;
  Replayed replayed;
  std::vector<RecordedRequest> compiles;
  std::vector<RecordedRequest> links;
  for (const RecordedRequest& recorded : with_files_pooled(recording.requests)) {
    const std::string& own = recorded.request.target.text();
    const bool is_tuned = recorded.author == Author::algorithm;
    if (is_tuned && !targets.empty() && std::ranges::find(targets, own, [](const Target& target) {
                                          return target.processor();
                                        }) == targets.end()) {
      ++replayed.left_out;
      continue;
    }
    if (is_outdated(recorded)) ++replayed.outdated;
    for (const std::string& target : is_tuned || targets.empty() ? Strings{own} : targets)
      (is_link(recorded) ? links : compiles).emplace_back(recorded).request.target = target;
  }

  // A link's inputs are earlier results, which must now be those for its own target.
  std::map<std::pair<Digest, Target>, std::shared_ptr<const Artifact>> outputs;
  const auto build_one = [&](const RecordedRequest& recorded) {
    const Request& request = recorded.request;
    auto artifact = std::make_shared<const Artifact>();
    replaying = &recorded;
    try {
      artifact = recorded.author == Author::program ? build_program(request).artifact
                                                    : add(request, recorded.author).artifact;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::compilation) throw;
      artifact = std::make_shared<const Artifact>(Artifact{.log = error.what()});
    }
    replaying = nullptr;
    const std::lock_guard lock(m_mutex);
    if (artifact->succeeded) outputs[{recorded.output, request.target}] = artifact;
    const std::string failure =
        format("'{}' does not compile for {}:\n{}", request.name, request.target, artifact->log);
    // This build never asks for an outdated kernel that its own headers refuse.
    if (artifact->succeeded || !recorded.succeeded || is_outdated(recorded)) return;
    if (!has(replayed.failures, failure)) replayed.failures.push_back(failure);
  };
  run_in_parallel("compiling", compiles.size(), [&](std::size_t i) { build_one(compiles[i]); });
  for (RecordedRequest& link : links) {
    for (NamedText& input : link.request.link_inputs) {
      const auto found = outputs.find({digest_of(input.text), link.request.target});
      if (found != outputs.end()) input.text = found->second->code;
    }
  }
  run_in_parallel("linking", links.size(), [&](std::size_t i) { build_one(links[i]); });
  m_headers.clear();
  return replayed;
}

std::vector<Request> Bundler::requests() const {
  std::vector<Request> requests;
  requests.reserve(m_requests.size());
  for (const auto& [digest, request] : m_requests) requests.push_back(request);
  return requests;
}

std::size_t Bundler::size() const {
  std::size_t count = 0;
  for (const auto& [key, entries] : m_entries) count += entries.size();
  return count;
}

std::string Bundler::bytes() const {
  std::map<Digest, std::string> values;
  for (const auto& [key, entries] : m_entries)
    values[key] =
        encode(std::uint64_t{entries.size()}) + join({entries.begin(), entries.end()}, "");
  return write_bundle({HIPJIT_VERSION, std::string(embedded_headers().digest), targets()}, values);
}

}  // namespace hipjit::cli
