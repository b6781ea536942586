#include "engines/engine.hpp"

#include <unistd.h>

#include "engines/advice.hpp"
#include "support/error.hpp"
#include "syntax/diagnostics.hpp"

namespace hipjit {
namespace {

// VkFFT reads the log into 100,000 bytes without asking for its size.
constexpr size_t k_most_log_bytes = 64 << 10;

// Keeps the start, and the first error however many warnings come before it.
std::string shortened(std::string_view log) {
  constexpr size_t k_half = k_most_log_bytes / 2;
  constexpr std::string_view k_gap = "\nnote: part of the log is left out here\n";
  const Diagnostics later = parse_clang_log(log.substr(k_half));
  const Diagnostic* error = first_error(later);
  const size_t line = error == nullptr ? k_half : error->heading.data() - log.data();
  return format("{}{}{}{}", log.substr(0, k_half), k_gap, log.substr(line, k_half), k_gap);
}

}  // namespace

std::string line_directive(std::size_t line, std::string_view file) {
  // Clang 23 refuses octal escapes here, and Clang 24 ends the name even at an escaped quote.
  std::string name;
  for (const char c : file) {
    if (c == '\\' || c == '?') name += '\\';
    if (c == '"' || static_cast<unsigned char>(c) < ' ') {
      name += format("\\u{:04x}", int{c});
    } else {
      name += c;
    }
  }
  return format("#line {} \"{}\"\n", line, name);
}

Reply run_job(Engine& engine, const Job& job) {
  const Request& request = job.request;
  Artifact artifact;
  DependencyRecorder files;
  files.scan(request.source);
  for (const NamedText& header : request.headers) files.scan(header.text);
  for (const std::string& option : request.options) files.scan(option);
  try {
    // Relative paths must not resolve against an earlier job's directory.
    if (chdir(job.working_directory.c_str()) != 0 && chdir("/") != 0)
      fail_with_errno("cannot change directory");
    engine.compile(job, artifact, files);
  } catch (const std::exception& error) {
    artifact = {.log = artifact.log + format("error: {}\n", error.what())};
  }

  if (artifact.log.size() > k_most_log_bytes) artifact.log = shortened(artifact.log);
  if (!artifact.succeeded) artifact = {.log = with_advice(artifact.log, job)};
  const bool cacheable = artifact.succeeded && files.complete();
  return {std::move(artifact), files.list(), cacheable};
}

}  // namespace hipjit
