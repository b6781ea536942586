#include "toolchain/installed_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "code_object/elf.hpp"
#include "support/error.hpp"
#include "support/os/file.hpp"
#include "support/serialize.hpp"

namespace hipjit {
namespace {

namespace fs = std::filesystem;

constexpr const char* k_library_folders[] = {"lib", "lib64", "lib/x86_64-linux-gnu",
                                             "lib/aarch64-linux-gnu"};

}  // namespace

Strings entries_starting_with(const fs::path& folder, std::string_view prefix) {
  Strings paths;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename().string().starts_with(prefix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

std::string find_library(const Strings& roots, std::string_view name) {
  for (const fs::path root : roots) {
    for (const char* folder : k_library_folders) {
      for (const std::string& path : entries_starting_with(root / folder, name)) {
        if (is_file(path)) return path;
      }
    }
  }
  return {};
}

std::string find_vendor_hiprtc(const Strings& roots) {
  for (const char* name : {"libhiprtc.so", "libamdhip64.so"}) {
    std::string path = find_library(roots, name);
    if (path.empty()) continue;
    const std::string image = read_file(path);
    if (!ElfFile::has_magic(image)) continue;
    const ElfFile library(image);
    if (library.find_symbol("hiprtcCompileProgram") != nullptr &&
        library.find_symbol("hipjit_drop_in") == nullptr) {
      return path;
    }
  }
  return {};
}

Digest sample_digest(const std::string& path) {
  constexpr off_t k_end_size = 1 << 20;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const off_t size = lseek(file.get(), 0, SEEK_END);
  std::string ends(2 * k_end_size, '\0');
  if (size < 0 || pread(file.get(), ends.data(), k_end_size, 0) < 0 ||
      pread(file.get(), &ends[k_end_size], k_end_size, std::max(off_t{0}, size - k_end_size)) < 0) {
    fail_with_errno("cannot read '{}'", path);
  }
  ends.resize(size <= k_end_size ? size : ends.size());
  return digest_of(encode(size, ends));
}

}  // namespace hipjit
