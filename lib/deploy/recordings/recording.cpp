#include "deploy/recordings/recording.hpp"

#include <set>

#include "deploy/file_format.hpp"

namespace hipjit {
namespace {

constexpr FileFormat k_first_format{"recording", 1};
constexpr FileFormat k_second_format{"recording", 2};
constexpr FileFormat k_format{"recording", 3};

struct FirstVersion : Recording {
  static auto fields(auto& self) { return std::tie(self.requests, self.headers); }
};

struct SecondVersion {
  FirstVersion recording;
  std::string kernels;

  static auto fields(auto& self) { return std::tie(self.recording, self.kernels); }
};

Recording unsealed(std::string_view bytes) {
  if (bytes.starts_with(k_first_format.magic()))
    return decode<FirstVersion>(k_first_format.unseal(bytes));
  if (bytes.starts_with(k_second_format.magic()))
    return decode<SecondVersion>(k_second_format.unseal(bytes)).recording;
  return decode<Recording>(k_format.unseal(bytes));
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

void Recording::append(Recording other) {
  std::ranges::move(other.requests, std::back_inserter(requests));
  std::ranges::move(other.headers, std::back_inserter(headers));
  std::ranges::move(other.calls, std::back_inserter(calls));
}

std::string write_recording(Recording recording) {
  drop_repeats(recording.requests);
  drop_repeats(recording.headers);
  drop_repeats(recording.calls);
  return k_format.seal(encode(recording));
}

Recording read_recording(std::string_view bytes) {
  Recording recording = unsealed(bytes);
  for (const RecordedRequest& recorded : recording.requests) {
    if (recorded.author > Author::algorithm || recorded.request.output > OutputKind::assembly)
      fail(ErrorKind::invalid_argument, "it is damaged: a request is of an unknown kind");
  }
  return recording;
}

}  // namespace hipjit
