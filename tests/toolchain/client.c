/* client [LIBRARY...] opens the libraries in turn, and takes hipRTC from the last. With LINKED it
 * calls hipRTC directly. It compiles $SOURCE, if that is set, and prints what happened. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <hipjit/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef LINKED
#define FUNCTION(name) name
#else
#define FUNCTION(name) ((__typeof__(&(name)))dlsym(library, #name))
#endif

int main(int count, char** arguments) {
  void* library = NULL;
  for (int i = 1; i < count; ++i) {
    library = dlopen(arguments[i], RTLD_NOW | RTLD_GLOBAL);
    if (library == NULL) return puts("not found") < 0;
  }
  /* What is next after the program is the first definition in any library. */
  if (dlsym(RTLD_NEXT, "dlsym") != dlsym(RTLD_DEFAULT, "dlsym")) return puts("wrong caller") < 0;
  if (library != NULL && dlsym(library, "hiprtcCompileProgram") == NULL)
    return puts(dlerror() != NULL ? "no hipRTC" : "no error") < 0;

  const char* source = getenv("SOURCE");
  const char* option = getenv("OPTION") != NULL ? getenv("OPTION") : "--offload-arch=gfx90a";
  hiprtcProgram program;
  if (source == NULL) return puts("idle") < 0;
  if (FUNCTION(hiprtcCreateProgram)(&program, source, "k.hip", 0, NULL, NULL) != HIPRTC_SUCCESS)
    return puts("other library") < 0;
  return puts(FUNCTION(hiprtcCompileProgram)(program, 1, &option) ? "refused" : "compiled") < 0;
}
