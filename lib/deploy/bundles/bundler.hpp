#pragma once

#include <mutex>
#include <set>

#include "command.hpp"
#include "deploy/portable.hpp"
#include "deploy/recordings/recording.hpp"

namespace hipjit::cli {

/// --cpu-level, and the x86-64 levels that it asks for.
void add_processor_option(cxxopts::Options& options);
std::vector<int> processor_levels(const cxxopts::ParseResult& parsed);

/// While it exists, every request that this process makes goes into its bundle.
class Bundler {
 public:
  explicit Bundler(std::vector<int> processor_levels);
  Bundler(const Bundler&) = delete;
  Bundler& operator=(const Bundler&) = delete;
  ~Bundler();

  struct Replayed {
    Strings failures;          ///< The logs of requests that had compiled when they were recorded.
    std::size_t left_out = 0;  ///< Algorithms' kernels that are tuned for none of the targets.
    std::size_t outdated = 0;  ///< Algorithms' kernels that another build of hipjit asked for.
  };

  /// Builds the requests for each target, or if there are none, each for its own.
  Replayed replay(const Recording& recording, const Strings& targets);

  std::vector<Request> requests() const;
  Strings targets() const { return {m_targets.begin(), m_targets.end()}; }
  std::size_t size() const;
  std::string bytes() const;

 private:
  Compilation add(const Request& request, Author author);
  Compilation build(const Request& request, Author author);

  std::vector<int> m_processor_levels;
  std::mutex m_mutex;
  std::map<Digest, std::string_view> m_headers;
  std::map<Digest, Request> m_requests;
  std::map<Digest, std::set<std::string>> m_entries;  ///< Encoded, by their key.
  std::set<std::string> m_targets;
};

}  // namespace hipjit::cli
