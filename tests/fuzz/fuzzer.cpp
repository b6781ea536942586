// libFuzzer's entry points. The first argument is the corpus folder, which is given the seeds.
#include <cstdint>

#include "fuzz/parsers.hpp"
#include "support/format.hpp"
#include "support/os/file.hpp"

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  if (*argc < 2 || !hipjit::is_directory((*argv)[1])) return 0;
  for (const std::string& seed : hipjit::test::seed_inputs()) {
    hipjit::write_file_atomically(hipjit::format("{}/seed-{}", (*argv)[1], int{seed[0]}), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, size_t size) {
  hipjit::test::parse_anything({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
