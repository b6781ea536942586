#include "compile/recording.hpp"

#include <set>

#include "cache/file_format.hpp"
#include "compile/embedded.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_first_format{"recording", 1};
constexpr FileFormat k_format{"recording", 2};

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
  return k_format.seal(encode(recording, embedded_headers().digest));
}

Recording read_recording(std::string_view bytes) {
  const bool is_first = bytes.starts_with(k_first_format.magic());
  Decoder body((is_first ? k_first_format : k_format).unseal(bytes));
  auto recording = body.next<Recording>();
  const std::string kernels = is_first ? "" : body.next<std::string>();
  for (RecordedRequest& recorded : recording.requests) {
    recorded.is_of_other_build = kernels != embedded_headers().digest;
    if (recorded.author > Author::algorithm || recorded.request.output > OutputKind::assembly)
      fail(ErrorKind::invalid_argument, "it is damaged: a request is of an unknown kind");
  }
  return recording;
}

}  // namespace hipjit
