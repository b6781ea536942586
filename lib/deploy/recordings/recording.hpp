// What an application asked of hipjit in one run: its requests, the headers that they read, and
// its calls of the algorithms. That is all that `hipjit bundle` needs, on any machine.
//
//   magic     "hipjit-recording\0" and a 16-bit version, 3
//   checksum  SHA-256 of the rest
//   the rest  a Recording, as in serialize.hpp. A change to any of the fields needs a new version.
//
// Versions 1 and 2 have no calls, but the requests for the kernels that those calls happened to
// need. Version 2 ends with a digest of those kernels' headers.
#pragma once

#include "compile/compiler.hpp"

namespace hipjit {

struct RecordedFile {
  std::string path;
  Dependency::Kind kind = Dependency::Kind::absent;  ///< Absent, or contents.
  Digest digest{};

  static auto fields(auto& self) { return std::tie(self.path, self.kind, self.digest); }
};

struct RecordedRequest {
  Request request;  ///< With the options from the environment.
  Author author = Author::application;
  std::string directory;
  std::vector<RecordedFile> files;  ///< The application's own, and not the toolchain's.
  bool succeeded = false;
  Digest output{};  ///< Shows which later links took this result as an input.

  static auto fields(auto& self) {
    auto& request = self.request;
    return std::tie(request.source, request.name, request.headers, request.options,
                    request.name_expressions, request.target, request.output, request.link_inputs,
                    self.author, self.directory, self.files, self.succeeded, self.output);
  }
};

/// A call of an algorithm, without its sizes and values.
struct RecordedCall {
  std::string description;  ///< See algorithms/recorded/stored_call.hpp.
  Target target;
  bool uses_host_memory = false;  ///< So it may need the CPU, whichever device the others run on.
  bool failed = false;            ///< One of its kernels did not compile.

  static auto fields(auto& self) {
    return std::tie(self.description, self.target, self.uses_host_memory, self.failed);
  }
};

struct Recording {
  std::vector<RecordedRequest> requests;
  Strings headers;  ///< The text of each file read, once.
  std::vector<RecordedCall> calls;

  void append(Recording other);
  static auto fields(auto& self) { return std::tie(self.requests, self.headers, self.calls); }
};

/// Drops repeats, and keeps the order otherwise.
std::string write_recording(Recording recording);

/// Throws if the bytes are damaged or of a later version.
Recording read_recording(std::string_view bytes);

}  // namespace hipjit
