// How an application tells `hipjit run` of its requests: each of its processes appends events to a
// file in that command's memory, which HIPJIT_JOURNAL names. It needs no writable disk.
#pragma once

#include "deploy/recordings/recording.hpp"

namespace hipjit {

constexpr const char* k_journal_variable = "HIPJIT_JOURNAL";
/// The file's label says whether it wants the requests themselves.
constexpr const char* k_counting_journal = "hipjit-journal";
constexpr const char* k_recording_journal = "hipjit-journal-recording";

struct JournalEvent {
  bool is_request = false;  ///< Or else it only brings news.
  bool is_of_algorithm = false;
  std::optional<Origin> origin;  ///< Nothing if the request ended in an exception.
  bool succeeded = false;
  std::uint64_t nanoseconds = 0;
  Recording news;       ///< What this process had not yet recorded.
  std::string problem;  ///< Why the request could not be recorded.

  static auto fields(auto& self) {
    return std::tie(self.is_request, self.is_of_algorithm, self.origin, self.succeeded,
                    self.nanoseconds, self.news, self.problem);
  }
};

/// The events that were written whole.
std::vector<JournalEvent> read_journal(std::string_view bytes);

Recording recording_of(std::vector<JournalEvent> events);

/// Reports each request that passes through it. Without a journal it does nothing.
class Journaling : public ArtifactSource {
 public:
  Compilation answer(Query& query, const Sources& later) override;
};

/// Reports a request that failed before it reached a Compiler.
void journal_refusal(const Settings& settings);

/// Whether this process runs under `hipjit run --record`.
bool journal_wants_calls();

/// Reports the call, unless this process has done so before.
void journal_call(RecordedCall call);

}  // namespace hipjit
