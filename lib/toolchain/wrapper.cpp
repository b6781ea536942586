#include "toolchain/wrapper.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "code_object/elf.hpp"
#include "support/os/file.hpp"

namespace hipjit {
namespace {

// What AMD's hipcc adds from version 5.2 to 7.2, what hipjit decides for each request, and what
// concerns only the host's linker.
constexpr std::string_view k_routine_prefixes[] = {"--driver-mode",
                                                   "--offload-",
                                                   "--cuda-",
                                                   "--hip-",
                                                   "--rocm-",
                                                   "-mcpu=",
                                                   "-O3",
                                                   "-std=c++11",
                                                   "-fhip-new-launch-api",
                                                   "-amdgpu-early-inline-all",
                                                   "-amdgpu-function-calls",
                                                   "-L",
                                                   "-l",
                                                   "-Wl,",
                                                   "--rtlib=",
                                                   "-rtlib=",
                                                   "--unwindlib=",
                                                   "-unwindlib="};

bool is_routine(const std::string& word) {
  return word.empty() || word.ends_with("/include/..") || word.ends_with("/hsa/include") ||
         std::ranges::any_of(k_routine_prefixes,
                             [&](std::string_view prefix) { return word.starts_with(prefix); });
}

bool takes_next_word(const std::string& flag) {
  return flag.starts_with("-X") ||
         has({"-mllvm", "-D", "-U", "-I", "-include", "-isystem", "-idirafter", "-x", "-o"}, flag);
}

/// Each flag of a command, together with its value if that is a word of its own.
std::vector<Strings> flags_of(const Strings& command) {
  std::vector<Strings> flags;
  for (size_t i = 1; i < command.size(); ++i) {
    flags.push_back({command[i]});
    if (takes_next_word(command[i]) && i + 1 < command.size()) flags.back().push_back(command[++i]);
  }
  return flags;
}

}  // namespace

// AMD's hipcc is a binary, or a Perl script beside hipvars.pm or hipcc.pl.
bool is_wrapper(const std::string& program) {
  const Descriptor file(open(program.c_str(), O_RDONLY | O_CLOEXEC));
  std::string start(8192, '\0');
  if (read(file.get(), start.data(), start.size()) < 0 || ElfFile::has_magic(start)) return false;
  std::string_view rest = start;
  return !(contains(take_line(rest), "perl") && contains(rest, "Advanced Micro Devices"));
}

Strings recorded_command(const DriverOutput& answer) {
  Strings words;
  for (const std::string& line : values_after(answer.frontend, "-record-command-line")) {
    words.assign(1, "");
    for (size_t i = 0; i < line.size(); ++i) {
      if (line[i] == ' ') {
        words.emplace_back();
      } else {
        words.back() += line[line[i] == '\\' ? ++i : i];
      }
    }
  }
  return words;
}

Strings added_flags(const DriverOutput& wrapped, const DriverOutput& bare) {
  const std::vector<Strings> usual = flags_of(recorded_command(bare));
  Strings added;
  for (const Strings& flag : flags_of(recorded_command(wrapped))) {
    const bool has_users_value = flag.size() > 1 && flag[0] != "-mllvm" && flag[0] != "-isystem";
    if (std::ranges::find(usual, flag) == usual.end() &&
        (has_users_value || !is_routine(flag.back())))
      append(added, flag);
  }
  // The driver turns CPATH into -IFOLDER, and the -I of a command into two words.
  for (const std::string& word : wrapped.frontend) {
    if (word.starts_with("-I") && word.size() > 2) added.push_back(word);
  }
  for (const std::string& folder : values_after(wrapped.frontend, "-cxx-isystem"))
    append(added, {"-isystem", folder});
  return added;
}

}  // namespace hipjit
