// Ends the worker, with its tools, when the application goes or a job passes its limits; and has a
// worker that ends in mid-job say why.
#pragma once

#include <sys/types.h>

#include "worker/protocol.hpp"

namespace hipjit {

/// Installs the crash and exit handlers for the calling thread, which runs the jobs.
void report_crashes_to(int socket);

/// Watches until the worker must end, and ends it.
[[noreturn]] void keep_watch(int socket, pid_t application);

void watch_job(const Limits& limits);
void watch_nothing();

/// Counts a running tool's memory towards the job's; 0 for none.
void watch_tool(pid_t tool);

std::uint64_t resident_bytes(pid_t process);

}  // namespace hipjit
