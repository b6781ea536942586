// The C library's file functions, as file_trace.hpp needs them. They are linked into the worker,
// for the libraries that it loads, and preloaded into the command engine's executables.
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "engines/tracing/file_trace.hpp"

namespace hipjit {
namespace {

using Event = TraceRecord::Event;

// File systems' clocks tick every two seconds at worst, and a file server's may be somewhat off.
constexpr time_t k_recent_seconds = 60;

std::atomic<int> g_trace = -1;
thread_local int t_untraced = 0;

bool is_tracing() { return g_trace >= 0 && t_untraced == 0; }

void emit(TraceRecord record, const char* path) {
  record.path_size = std::strlen(path);
  const iovec parts[] = {{&record, sizeof record}, {const_cast<char*>(path), record.path_size}};
  // A trace with a gap would let a stale result into the cache.
  if (writev(g_trace, parts, 2) < 0) std::abort();
}

Digest digest_of_contents(int file, size_t size) {
  auto* contents = static_cast<char*>(std::malloc(size + 1));
  const ssize_t count = contents == nullptr ? -1 : pread(file, contents, size, 0);
  const Digest digest = count < 0 ? Digest{} : digest_of({contents, static_cast<size_t>(count)});
  std::free(contents);
  return digest;
}

// The numbers are those of the kernel's Documentation/admin-guide/devices.txt.
bool is_null_device(const struct stat& status) {
  return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 3);
}

bool is_random_device(const struct stat& status) {
  return S_ISCHR(status.st_mode) && status.st_rdev == makedev(1, 9);
}

void emit_opened(const char* path, int file) {
  struct stat status{};
  if (fstat(file, &status) != 0 || S_ISDIR(status.st_mode) || is_null_device(status))
    return emit({Event::looked}, path);
  TraceRecord record{Event::opened, status.st_ino,
                     status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
  // A file with no links is in memory, like the precompiled headers, and nobody edits it.
  if (S_ISREG(status.st_mode) && status.st_nlink > 0 &&
      status.st_ctim.tv_sec + k_recent_seconds > std::time(nullptr))
    record.digest = digest_of_contents(file, status.st_size);
  emit(record, path);
}

bool is_there(const char* path) { return faccessat(AT_FDCWD, path, F_OK, 0) == 0; }

void note_lookup(const char* path, bool succeeded) {
  if (!is_tracing() || path == nullptr) return;
  const int saved = errno;
  const bool found = succeeded || (saved != ENOENT && is_there(path));
  emit({found ? Event::looked : Event::missed}, path);
  errno = saved;
}

void note_open(const char* path, int file, bool writing) {
  if (!is_tracing() || path == nullptr) return;
  const int saved = errno;
  if (writing) {
    if (file >= 0) emit({Event::created}, path);
  } else if (file >= 0) {
    emit_opened(path, file);
  } else {
    // A file that cannot be read now may be later. It counts as opened, in a state that none has.
    emit({saved != ENOENT && is_there(path) ? Event::opened : Event::missed}, path);
  }
  errno = saved;
}

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// A device or a pipe is no header: it may never open, or never end. Compilers do use two devices.
bool is_endless(int folder, const char* path) {
  struct stat status{};
  return fstatat(folder, path, &status, 0) == 0 &&
         (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode)) && !is_null_device(status) &&
         !is_random_device(status);
}

int traced_open(int folder, const char* path, int flags, va_list rest) {
  static auto* const real = next_definition<int(int, const char*, int, ...)>("openat64");
  const bool writing = (flags & O_ACCMODE) != O_RDONLY;
  if (is_tracing() && !writing && is_endless(folder, path)) {
    errno = ENOTSUP;
    return -1;
  }
  const bool has_mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  const int file = real(folder, path, flags, has_mode ? va_arg(rest, mode_t) : 0);
  if (folder == AT_FDCWD || path[0] == '/') note_open(path, file, writing);
  return file;
}

FILE* traced_fopen(const char* path, const char* mode) {
  static auto* const real = next_definition<FILE*(const char*, const char*)>("fopen64");
  FILE* stream = real(path, mode);
  note_open(path, stream == nullptr ? -1 : fileno(stream), mode[0] != 'r');
  // NVRTC, which alone reads headers this way, takes a byte-order mark for part of the source.
  constexpr std::string_view k_mark = "\xEF\xBB\xBF";
  char start[k_mark.size()] = {};
  if (is_tracing() && stream != nullptr && mode[0] == 'r' &&
      pread(fileno(stream), start, sizeof start, 0) > 0 &&
      std::string_view(start, sizeof start) == k_mark)
    std::fseek(stream, sizeof start, SEEK_SET);
  return stream;
}

int traced_stat(const char* path, void* status) {
  const int result = fstatat(AT_FDCWD, path, static_cast<struct stat*>(status), 0);
  note_lookup(path, result == 0);
  return result;
}

}  // namespace

void trace_into(int descriptor) {
  g_trace = descriptor;
  if (descriptor >= 0) emit({Event::started}, "");
}

Untraced::Untraced() { ++t_untraced; }
Untraced::~Untraced() { --t_untraced; }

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
  hipjit::note_lookup(path, result == 0);
  return result;
}
