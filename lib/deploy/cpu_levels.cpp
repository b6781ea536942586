#include "deploy/cpu_levels.hpp"

namespace hipjit {

int processor_level() {
  __builtin_cpu_init();
  // Each level's other features come with these on every processor that was made.
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) return 4;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    return 3;
  return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt") ? 2 : 1;
}

Request for_processor_level(Request request, int level) {
  request.options.insert(request.options.begin(),
                         level == 1 ? "-march=x86-64" : format("-march=x86-64-v{}", level));
  return request;
}

}  // namespace hipjit
