#include "deploy/bundles/bundler.hpp"

#include <filesystem>

#include "compile/embedded.hpp"
#include "compile/toolchains.hpp"
#include "deploy/cpu_levels.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

using Kind = Dependency::Kind;

/// A machine with no toolchain, or with another, must still find the result. `texts` are the
/// application's: what it sought in vain outside its folders, one of them names.
void keep_only_applications(MovableResult& result, const SearchPath& search_path,
                            const std::vector<std::string_view>& texts) {
  std::erase_if(result.folders, [](const SearchFolder& folder) { return folder.flag.empty(); });
  std::erase_if(result.dependencies, [&](const MovableDependency& dependency) {
    if (dependency.kind != Kind::contents && dependency.kind != Kind::absent) return true;
    if (dependency.folder != MovableDependency::k_no_folder)
      return dependency.folder >= std::ssize(result.folders);
    const std::string name = std::filesystem::path(dependency.path).filename();
    const auto names_it = [&](std::string_view text) {
      return contains(text, name + "\"") || contains(text, name + ">") ||
             contains(text, name + "/");
    };
    return !search_path.is_applications(dependency.path) ||
           (dependency.kind == Kind::absent && std::ranges::none_of(texts, names_it));
  });
  const auto location = [](const MovableDependency& dependency) {
    return std::tie(dependency.folder, dependency.path);
  };
  std::ranges::stable_sort(result.dependencies, {}, location);
  const auto repeats = std::ranges::unique(result.dependencies, {}, location);
  result.dependencies.erase(repeats.begin(), repeats.end());
}

}  // namespace

class Bundler::Collector : public ArtifactSource {
 public:
  Collector(Bundler& bundler, const RecordedRequest& recorded, const HeaderTexts& headers)
      : m_bundler(bundler), m_recorded(recorded), m_headers(headers) {}

  Compilation answer(Query& query, const Sources& /*later*/) override {
    const Request& request = query.job.request;
    const Author author = query.provenance.author;
    if (!request.target.is_cpu()) return m_bundler.build(request, author, m_recorded, m_headers);
    Compilation compilation;
    for (const int level : m_bundler.m_cpu_levels) {
      compilation =
          m_bundler.build(for_processor_level(request, level), author, m_recorded, m_headers);
      if (!compilation.artifact->succeeded) break;
    }
    return compilation;
  }

 private:
  Bundler& m_bundler;
  const RecordedRequest& m_recorded;
  const HeaderTexts& m_headers;
};

Compiler Bundler::collector() {
  static const RecordedRequest no_files{.directory = "/"};
  static const HeaderTexts no_headers;
  return collector(no_files, no_headers);
}

Compiler Bundler::collector(const RecordedRequest& recorded, const HeaderTexts& headers) {
  return Compiler({std::make_shared<Collector>(*this, recorded, headers)});
}

Compilation Bundler::build(const Request& request, Author author, const RecordedRequest& recorded,
                           const HeaderTexts& headers) {
  const Toolchain toolchain = toolchain_for(request.target.platform());
  const Restaged restaged(request, recorded, headers, toolchain);
  Compilation compilation = m_compiler.compile(restaged.request());

  // What was recorded comes first and stands: here, some of those files were never looked for.
  Dependencies dependencies;
  std::vector<std::string_view> texts;
  for (const RecordedFile& file : recorded.files) {
    dependencies.push_back({file.path, file.kind, file.digest});
    if (const auto found = headers.find(file.digest); found != headers.end())
      texts.push_back(found->second);
  }
  std::ranges::copy_if(*compilation.dependencies, std::back_inserter(dependencies),
                       [&](const Dependency& found) {
                         return found.kind == Kind::contents && found.path.starts_with('/') &&
                                !restaged.is_copy(found.path);
                       });
  const SearchPath search_path(request, recorded.directory, &toolchain);
  MovableResult result =
      make_movable(request, search_path, *compilation.artifact, dependencies, texts);
  texts.push_back(request.source);
  for (const NamedText& header : request.headers) texts.push_back(header.text);
  keep_only_applications(result, search_path, texts);

  const bool is_kernel = author == Author::algorithm;
  if (is_kernel && result.dependencies.empty()) result.is_self_contained = true;
  const Digest key = bundle_key(request, is_kernel ? embedded_headers().digest : "");
  const std::lock_guard lock(m_mutex);
  m_results[key].insert(encode(result));
  m_targets.insert(request.target.text());
  if (is_kernel) {
    m_kernel_keys.insert(key);
  } else {
    m_application_salts.insert("");
  }
  return compilation;
}

void Bundler::add_calls(const std::vector<RecordedCall>& calls) {
  m_calls.insert(m_calls.end(), calls.begin(), calls.end());
}

void Bundler::keep_application_code(const Bundle& older) {
  for_each_result(older, [&](const Digest& key, const MovableResult& result, Author author) {
    if (author == Author::algorithm) return;
    const auto replaces_it = [&](const std::string& encoded) {
      const auto newer = decode<MovableResult>(encoded);
      return encode(newer.name, newer.folders, newer.dependencies) ==
             encode(result.name, result.folders, result.dependencies);
    };
    std::set<std::string>& results = m_results[key];
    if (std::ranges::none_of(results, replaces_it)) results.insert(encode(result));
    m_targets.insert(result.target);
    const Strings& salts = older.info().application_salts;
    m_application_salts.insert(salts.begin(), salts.end());
  });
}

std::size_t Bundler::size() const {
  std::size_t count = 0;
  for (const auto& [key, results] : m_results) count += results.size();
  return count;
}

std::string Bundler::bytes() const {
  std::map<Digest, std::string> values;
  for (const auto& [key, results] : m_results)
    values[key] =
        encode(std::uint64_t{results.size()}) + join({results.begin(), results.end()}, "");
  values[k_calls_key] =
      encode(BundledCalls{m_calls, m_cpu_levels, {m_kernel_keys.begin(), m_kernel_keys.end()}});
  return write_bundle({HIPJIT_VERSION,
                       std::string(embedded_headers().digest),
                       targets(),
                       {m_application_salts.begin(), m_application_salts.end()}},
                      values);
}

}  // namespace hipjit
