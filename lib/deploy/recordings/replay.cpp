#include "deploy/recordings/replay.hpp"

#include "support/error.hpp"

namespace hipjit {

Strings replay_requests(const Recording& recording, const Strings& targets, Bundler& bundler,
                        const ProgramBuilder& build_program, const ParallelLoop& in_parallel) {
  HeaderTexts headers;
  for (const std::string& header : recording.headers) headers[digest_of(header)] = header;
  std::vector<RecordedRequest> compiles;
  std::vector<RecordedRequest> links;
  for (const RecordedRequest& recorded : with_files_pooled(recording.requests)) {
    const Request& request = recorded.request;
    if (recorded.author == Author::algorithm) continue;
    for (const std::string& target : targets.empty() ? Strings{request.target.text()} : targets)
      (request.link_inputs.empty() ? compiles : links).emplace_back(recorded).request.target =
          target;
  }

  std::mutex mutex;
  std::set<std::string> failures;
  // A link's inputs are earlier results, which must now be those for its own target.
  std::map<std::pair<Digest, Target>, std::shared_ptr<const Artifact>> outputs;
  const auto build = [&](const RecordedRequest& recorded) {
    const Request& request = recorded.request;
    const Compiler compiler = bundler.collector(recorded, headers);
    try {
      if (recorded.author == Author::program) return build_program(request, compiler);
      const auto artifact = compiler.compile(request, {}, {recorded.author}).artifact;
      if (!artifact->succeeded) throw Error(ErrorKind::compilation, artifact->log);
      const std::lock_guard lock(mutex);
      outputs[{recorded.output, request.target}] = artifact;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::compilation) throw;
      if (!recorded.succeeded) return;
      const std::lock_guard lock(mutex);
      failures.insert(
          format("'{}' does not compile for {}:\n{}", request.name, request.target, error.what()));
    }
  };

  in_parallel("compiling", compiles.size(), [&](std::size_t i) { build(compiles[i]); });
  for (RecordedRequest& link : links) {
    for (NamedText& input : link.request.link_inputs) {
      const auto found = outputs.find({digest_of(input.text), link.request.target});
      if (found != outputs.end()) input.text = found->second->code;
    }
  }
  in_parallel("linking", links.size(), [&](std::size_t i) { build(links[i]); });
  return {failures.begin(), failures.end()};
}

}  // namespace hipjit
