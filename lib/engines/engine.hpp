// Everything in this folder runs in a worker, one job at a time. A worker's standard output and
// error are in-memory files: tools write their product and their log there.
#pragma once

#include <memory>

#include "compile/options.hpp"
#include "worker/protocol.hpp"

namespace hipjit {

constexpr const char* k_default_program_name = "default_program";

inline std::string program_name(const Request& request) {
  return request.name.empty() ? k_default_program_name : request.name;
}

/// A #line directive, with its line feed.
std::string line_directive(std::size_t line, std::string_view file);

/// Whether an include folder holds HIP's own headers, and not merely a user's of the same names.
inline bool is_hip_installation(const std::string& folder, DependencyRecorder& files) {
  return files.look_up(folder + "/hip/amd_detail") == Dependency::Kind::directory;
}

class Engine {
 public:
  virtual ~Engine() = default;

  /// Fills in `artifact`, and records in `files` whatever it looked at.
  virtual void compile(const Job& job, Artifact& artifact, DependencyRecorder& files) = 0;

  /// Called once the reply is sent, for work that the caller need not wait for.
  virtual void tidy_up() {}
};

/// Runs a job to its reply: errors become its log, which is bounded and given advice.
Reply run_job(Engine& engine, const Job& job);

}  // namespace hipjit
