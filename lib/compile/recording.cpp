#include "compile/recording.hpp"

#include <set>

#include "cache/file_format.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_format{"recording", 1};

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
  return k_format.seal(encode(recording));
}

Recording read_recording(std::string_view bytes) {
  auto recording = decode<Recording>(k_format.unseal(bytes));
  for (const RecordedRequest& recorded : recording.requests) {
    if (recorded.author > Author::algorithm || recorded.request.output > OutputKind::assembly)
      fail(ErrorKind::invalid_argument, "it is damaged: a request is of an unknown kind");
  }
  return recording;
}

}  // namespace hipjit
