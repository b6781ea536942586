// The requests of an application's run, with the headers that they read.
//
//   magic     "hipjit-recording\0" and a 16-bit version, 2
//   checksum  SHA-256 of the rest
//   the rest  a Recording, as in serialize.hpp, and the digest of hipjit's own kernels, which
//             version 1 lacks. A change to any of the fields needs a new version.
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
  /// Not stored. Another build's algorithms may ask for other kernels than this one's do.
  bool is_of_other_build = false;

  static auto fields(auto& self) {
    auto& request = self.request;
    return std::tie(request.source, request.name, request.headers, request.options,
                    request.name_expressions, request.target, request.output, request.link_inputs,
                    self.author, self.directory, self.files, self.succeeded, self.output);
  }
};

struct Recording {
  std::vector<RecordedRequest> requests;
  Strings headers;  ///< The text of each file read, once.

  static auto fields(auto& self) { return std::tie(self.requests, self.headers); }
};

/// Drops repeats, and keeps the order otherwise.
std::string write_recording(Recording recording);

/// Throws if the bytes are damaged or of a later version.
Recording read_recording(std::string_view bytes);

}  // namespace hipjit
