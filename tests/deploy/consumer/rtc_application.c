/* An application of hipRTC that knows nothing of hipjit. It writes the code to standard output.

     rtc_application SOURCE [name=EXPR] [count=N] [link=OTHER] OPTION...

   count compiles N programs with -DINDEX=0... link compiles both sources and links them. */
#include <hipjit/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* expression;

static hiprtcProgram compile(const char* path, int count, const char** options) {
  static char source[1 << 16];
  FILE* file = fopen(path, "rb");
  if (file == NULL) exit(2);
  source[fread(source, 1, sizeof source - 1, file)] = '\0';
  fclose(file);

  hiprtcProgram program;
  if (hiprtcCreateProgram(&program, source, path, 0, NULL, NULL) != HIPRTC_SUCCESS) exit(2);
  if (expression != NULL) hiprtcAddNameExpression(program, expression);
  if (hiprtcCompileProgram(program, count, options) == HIPRTC_SUCCESS) return program;
  size_t size = 0;
  hiprtcGetProgramLogSize(program, &size);
  char* log = calloc(size + 1, 1);
  hiprtcGetProgramLog(program, log);
  fputs(log, stderr);
  free(log);
  exit(1);
}

static void print_code(hiprtcProgram program) {
  size_t size = 0;
  hiprtcGetCodeSize(program, &size);
  char* code = malloc(size + 1);
  hiprtcGetCode(program, code);
  fwrite(code, 1, size, stdout);
  free(code);
  const char* symbol = "";
  if (expression != NULL) hiprtcGetLoweredName(program, expression, &symbol);
  fputs(symbol, stdout);
  hiprtcDestroyProgram(&program);
}

#ifndef WITHOUT_LINKING
static int link_both(const char* const* paths, int count, const char** options) {
  hiprtcLinkState state;
  if (hiprtcLinkCreate(0, NULL, NULL, &state) != HIPRTC_SUCCESS) return 2;
  for (int i = 0; i < 2; ++i) {
    hiprtcProgram program = compile(paths[i], count, options);
    size_t size = 0;
    hiprtcGetBitcodeSize(program, &size);
    char* bitcode = malloc(size);
    hiprtcGetBitcode(program, bitcode);
    hiprtcLinkAddData(state, HIPRTC_JIT_INPUT_LLVM_BITCODE, bitcode, size, "part", 0, NULL, NULL);
    free(bitcode);
    hiprtcDestroyProgram(&program);
  }
  void* code = NULL;
  size_t size = 0;
  if (hiprtcLinkComplete(state, &code, &size) != HIPRTC_SUCCESS) return 1;
  fwrite(code, 1, size, stdout);
  return hiprtcLinkDestroy(state);
}
#endif

int main(int argc, char** argv) {
  const char* paths[2] = {argv[1], NULL};
  const char* options[64];
  int count = 0;
  long programs = 0;
  for (int i = 2; i < argc && count < 63; ++i) {
    if (strncmp(argv[i], "name=", 5) == 0) {
      expression = argv[i] + 5;
    } else if (strncmp(argv[i], "count=", 6) == 0) {
      programs = strtol(argv[i] + 6, NULL, 10);
    } else if (strncmp(argv[i], "link=", 5) == 0) {
      paths[1] = argv[i] + 5;
    } else {
      options[count++] = argv[i];
    }
  }
#ifndef WITHOUT_LINKING
  if (paths[1] != NULL) return link_both(paths, count, options);
#endif
  if (programs == 0) print_code(compile(paths[0], count, options));
  for (long i = 0; i < programs; ++i) {
    char index[32];
    snprintf(index, sizeof index, "-DINDEX=%ld", i);
    options[count] = index;
    print_code(compile(paths[0], count + 1, options));
  }
  return 0;
}
