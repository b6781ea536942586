// The few symbols that libraries built on Debian unstable take from a newer glibc and libstdc++
// than Debian 12 has. tools/setup/hip7.sh links those libraries to this one.
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>  // From GCC 13 on, programs leave it to the library to construct std::cout.

// NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's and libstdc++'s.
extern "C" {

// C23's functions differ from the older ones only in reading the prefix 0b.
long __isoc23_strtol(const char* text, char** end, int base) { return strtol(text, end, base); }
long long __isoc23_strtoll(const char* text, char** end, int base) {
  return strtoll(text, end, base);
}
unsigned long __isoc23_strtoul(const char* text, char** end, int base) {
  return strtoul(text, end, base);
}
unsigned long long __isoc23_strtoull(const char* text, char** end, int base) {
  return strtoull(text, end, base);
}

int __isoc23_sscanf(const char* text, const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int count = vsscanf(text, pattern, arguments);
  va_end(arguments);
  return count;
}

int __isoc23_scanf(const char* pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int count = vscanf(pattern, arguments);
  va_end(arguments);
  return count;
}

// glibc 2.38 gave these a new version. A remainder is exact, so a wider type gives the same one.
double fmod(double x, double y) noexcept { return static_cast<double>(fmodl(x, y)); }
float fmodf(float x, float y) noexcept { return static_cast<float>(fmodl(x, y)); }

void _ZSt21ios_base_library_initv() {}
void __cxa_call_terminate(void* /*exception*/) { std::terminate(); }
}
// NOLINTEND(bugprone-reserved-identifier)
