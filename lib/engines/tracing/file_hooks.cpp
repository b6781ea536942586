// Linked into the generic worker for vendor libraries, and preloaded into command-engine tools.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "engines/tracing/file_trace.hpp"

namespace hipjit {
namespace {

using Event = TraceRecord::Event;

std::atomic<int> g_trace = -1;

void emit(Event event, const char* path, const Digest& digest = {}) {
  TraceRecord record{event, digest, static_cast<std::uint32_t>(std::strlen(path))};
  const iovec parts[] = {{&record, sizeof record}, {const_cast<char*>(path), record.path_size}};
  // A trace with a gap would let a stale result into the cache.
  if (writev(g_trace, parts, 2) < 0) std::abort();
}

void emit_contents(const char* path, int file) {
  struct stat status{};
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) return emit(Event::looked, path);
  // Device libraries and in-memory files are large, and are dropped from the trace.
  const std::string_view name = path;
  if (name.starts_with("/proc/") || name.ends_with(".bc")) return;
  auto* contents = static_cast<char*>(std::malloc(status.st_size + 1));
  const ssize_t size = contents == nullptr ? -1 : pread(file, contents, status.st_size, 0);
  emit(Event::opened, path, size < 0 ? Digest{} : digest_of({contents, static_cast<size_t>(size)}));
  std::free(contents);
}

void note(const char* path, bool found, int file = -1, bool writing = false) {
  if (g_trace < 0 || path == nullptr) return;
  const int saved = errno;
  if (writing) {
    emit(Event::created, path);
  } else if (file >= 0) {
    emit_contents(path, file);
  } else {
    emit(!found && (saved == ENOENT || saved == ENOTDIR) ? Event::missed : Event::looked, path);
  }
  errno = saved;
}

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// A device or pipe is no header: its contents cannot be tracked, and may never end.
bool is_endless(const char* path, int file) {
  struct stat status{};
  const std::string_view name = path;
  const bool is_compilers_own =
      name.starts_with("/proc/") || name == "/dev/null" || name == "/dev/urandom";
  return g_trace >= 0 && !is_compilers_own && fstat(file, &status) == 0 &&
         (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
}

int traced_open(int folder, const char* path, int flags, va_list rest) {
  static auto* const real = next_definition<int(int, const char*, int, ...)>("openat64");
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const int file = real(folder, path, flags, has_mode ? va_arg(rest, mode_t) : 0);
  if (file >= 0 && (flags & O_ACCMODE) == O_RDONLY && is_endless(path, file)) {
    close(file);
    errno = ENOTSUP;
    return -1;
  }
  if (folder == AT_FDCWD) note(path, file >= 0, file, (flags & O_ACCMODE) != O_RDONLY);
  return file;
}

FILE* traced_fopen(const char* path, const char* mode) {
  static auto* const real = next_definition<FILE*(const char*, const char*)>("fopen64");
  FILE* stream = real(path, mode);
  note(path, stream != nullptr, stream == nullptr ? -1 : fileno(stream), mode[0] != 'r');
  return stream;
}

int traced_stat(const char* path, void* status) {
  const int result = fstatat(AT_FDCWD, path, static_cast<struct stat*>(status), 0);
  note(path, result == 0);
  return result;
}

#ifdef HIPJIT_PRELOADED
__attribute__((constructor)) void start_in_tool() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  trace_into(k_trace_descriptor);
}
#endif

}  // namespace

void trace_into(int descriptor) {
  g_trace = descriptor;
  if (descriptor >= 0) emit(Event::started, "");
}

}  // namespace hipjit

#define HIPJIT_HOOK extern "C" __attribute__((visibility("default")))

#define HIPJIT_OPEN_HOOK(name, folder, ...)                          \
  HIPJIT_HOOK int name(__VA_ARGS__, int flags, ...) {                \
    va_list rest;                                                    \
    va_start(rest, flags);                                           \
    const int file = hipjit::traced_open(folder, path, flags, rest); \
    va_end(rest);                                                    \
    return file;                                                     \
  }

HIPJIT_OPEN_HOOK(open, AT_FDCWD, const char* path)
HIPJIT_OPEN_HOOK(open64, AT_FDCWD, const char* path)
HIPJIT_OPEN_HOOK(openat, folder, int folder, const char* path)
HIPJIT_OPEN_HOOK(openat64, folder, int folder, const char* path)

HIPJIT_HOOK int __open_2(const char* path, int flags) { return open(path, flags); }
HIPJIT_HOOK int __open64_2(const char* path, int flags) { return open(path, flags); }
HIPJIT_HOOK FILE* fopen(const char* path, const char* mode) {
  return hipjit::traced_fopen(path, mode);
}
HIPJIT_HOOK FILE* fopen64(const char* path, const char* mode) {
  return hipjit::traced_fopen(path, mode);
}
HIPJIT_HOOK int stat(const char* path, struct stat* status) noexcept {
  return hipjit::traced_stat(path, status);
}
HIPJIT_HOOK int stat64(const char* path, struct stat64* status) noexcept {
  return hipjit::traced_stat(path, status);
}
// What stat is called in programs built against glibc before 2.33.
HIPJIT_HOOK int __xstat(int, const char* path, void* status) {
  return hipjit::traced_stat(path, status);
}
HIPJIT_HOOK int __xstat64(int, const char* path, void* status) {
  return hipjit::traced_stat(path, status);
}

HIPJIT_HOOK int access(const char* path, int mode) noexcept {
  const int result = faccessat(AT_FDCWD, path, mode, 0);
  hipjit::note(path, result == 0);
  return result;
}
