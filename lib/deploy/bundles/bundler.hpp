// Writes a bundle. Code that would compile for an application is handed one of the bundler's
// compilers instead, and so needs to know nothing of bundles.
#pragma once

#include <mutex>
#include <set>

#include "deploy/bundles/bundle_keys.hpp"
#include "deploy/recordings/restaging.hpp"

namespace hipjit {

/// Any number of threads may use its compilers.
class Bundler {
 public:
  /// `compiler` must take requests exactly as they are. CPU code is built for each of the levels.
  Bundler(const Compiler& compiler, std::vector<int> cpu_levels)
      : m_compiler(compiler), m_cpu_levels(std::move(cpu_levels)) {}

  /// A compiler whose every answer also goes into the bundle.
  Compiler collector();

  /// The same, for requests that should see the files that `recorded` saw. Both arguments must
  /// outlive the result.
  Compiler collector(const RecordedRequest& recorded, const HeaderTexts& headers);

  /// Notes calls whose kernels have been collected, so that a later release can build them anew.
  void add_calls(const std::vector<RecordedCall>& calls);

  /// Takes over the application's own code, for which an older bundle holds no source. Call it
  /// last: what has been collected for the same request and folders wins.
  void keep_application_code(const Bundle& older);

  Strings targets() const { return {m_targets.begin(), m_targets.end()}; }
  std::size_t size() const;
  std::string bytes() const;

 private:
  class Collector;

  Compilation build(const Request& request, Author author, const RecordedRequest& recorded,
                    const HeaderTexts& headers);

  const Compiler& m_compiler;
  std::vector<int> m_cpu_levels;
  std::mutex m_mutex;
  std::map<Digest, std::set<std::string>> m_results;  ///< Encoded, by their key.
  std::set<Digest> m_kernel_keys;
  std::vector<RecordedCall> m_calls;
  std::set<std::string> m_application_salts;
  std::set<std::string> m_targets;
};

}  // namespace hipjit
