#include "toolchain/wrapper.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "code_object/elf.hpp"
#include "support/os/file.hpp"

namespace hipjit {

// AMD's hipcc is a binary, or a Perl script beside hipvars.pm or hipcc.pl.
bool is_wrapper(const std::string& program) {
  const Descriptor file(open(program.c_str(), O_RDONLY | O_CLOEXEC));
  std::string start(8192, '\0');
  if (read(file.get(), start.data(), start.size()) < 0 || ElfFile::has_magic(start)) return false;
  std::string_view rest = start;
  return !(contains(take_line(rest), "perl") && contains(rest, "Advanced Micro Devices"));
}

Strings added_flags(const std::string& recorded, const Strings& probe_arguments) {
  Strings words{""};
  for (size_t i = 0; i < recorded.size(); ++i) {
    if (recorded[i] == ' ') {
      words.emplace_back();
    } else {
      words.back() += recorded[recorded[i] == '\\' ? ++i : i];
    }
  }
  const auto is_routine = [&](const std::string& word) {
    constexpr std::string_view k_prefixes[] = {"--driver-mode",
                                               "--offload-",
                                               "--cuda-",
                                               "--hip-",
                                               "--rocm-path",
                                               "-O3",
                                               "-std=c++11",
                                               "-amdgpu-early-inline-all",
                                               "-L",
                                               "-l",
                                               "-fhip-new-launch-api",
                                               "-amdgpu-function-calls"};
    return word.empty() || has(probe_arguments, word) ||
           std::ranges::any_of(k_prefixes, [&](auto prefix) { return word.starts_with(prefix); });
  };
  Strings flags;
  for (size_t i = 1; i < words.size(); ++i) {
    const bool routine_pair =
        words[i] == "-mllvm" && i + 1 < words.size() && is_routine(words[i + 1]);
    if (!routine_pair && !is_routine(words[i])) flags.push_back(words[i]);
  }
  return flags;
}

}  // namespace hipjit
