#include "deploy/recordings/recording.hpp"

#include <set>

#include "compile/embedded.hpp"
#include "deploy/file_format.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_first_format{"recording", 1};
constexpr FileFormat k_format{"recording", 2};

struct Stored {
  Recording recording;
  std::string kernels;  ///< Empty for version 1.

  static auto fields(auto& self) { return std::tie(self.recording, self.kernels); }
};

Stored unsealed(std::string_view bytes) {
  if (bytes.starts_with(k_first_format.magic()))
    return {decode<Recording>(k_first_format.unseal(bytes))};
  return decode<Stored>(k_format.unseal(bytes));
}

template <class T>
void drop_repeats(std::vector<T>& values) {
  std::set<Digest> seen;
  std::vector<T> kept;
  for (T& value : values) {
    if (seen.insert(digest_of(encode(value))).second) kept.push_back(std::move(value));
  }
  values = std::move(kept);
}

}  // namespace

std::string write_recording(Recording recording) {
  drop_repeats(recording.requests);
  drop_repeats(recording.headers);
  return k_format.seal(
      encode(Stored{std::move(recording), std::string(embedded_headers().digest)}));
}

Recording read_recording(std::string_view bytes) {
  Stored stored = unsealed(bytes);
  for (RecordedRequest& recorded : stored.recording.requests) {
    recorded.is_of_other_build = stored.kernels != embedded_headers().digest;
    if (recorded.author > Author::algorithm || recorded.request.output > OutputKind::assembly)
      fail(ErrorKind::invalid_argument, "it is damaged: a request is of an unknown kind");
  }
  return std::move(stored.recording);
}

}  // namespace hipjit
