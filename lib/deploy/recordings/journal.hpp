// How an application tells `hipjit run` of its requests: each of its processes appends events to a
// file in that command's memory, which HIPJIT_JOURNAL names. It needs no writable disk.
#pragma once

#include <chrono>

#include "deploy/recordings/recording.hpp"
#include "worker/protocol.hpp"

namespace hipjit {

constexpr const char* k_journal_variable = "HIPJIT_JOURNAL";
/// The file's label says whether it wants the requests themselves.
constexpr const char* k_counting_journal = "hipjit-journal";
constexpr const char* k_recording_journal = "hipjit-journal-recording";

struct JournalEvent {
  std::optional<Origin> origin;  ///< Nothing if the request ended in an exception.
  bool succeeded = false;
  std::uint64_t nanoseconds = 0;
  Recording news;       ///< What this process had not yet recorded.
  std::string problem;  ///< Why the request could not be recorded.

  static auto fields(auto& self) {
    return std::tie(self.origin, self.succeeded, self.nanoseconds, self.news, self.problem);
  }
};

/// The events that were written whole.
std::vector<JournalEvent> read_journal(std::string_view bytes);

/// Times one request, and writes its event on destruction. Without a journal it does nothing.
class JournalEntry {
 public:
  JournalEntry();
  JournalEntry(const JournalEntry&) = delete;
  JournalEntry& operator=(const JournalEntry&) = delete;
  ~JournalEntry();

  void finish(const Job& job, const Provenance& provenance, const Compilation& compilation);

 private:
  std::string m_path;
  bool m_records = false;
  std::chrono::steady_clock::time_point m_start;
  JournalEvent m_event;
};

}  // namespace hipjit
