// What the tests of faults share: a cache of their own, and kernels that show whose code they are.
#pragma once

#include <filesystem>

#include "compile/support.hpp"

namespace hipjit::test {

class Faults : public WithToolchain {
 protected:
  static Request numbered(int number) {
    return {.source = format("extern \"C\" __global__ void k(int* p) {{ *p = {}; }}",
                             0x5eed0000 + number),
            .target = "gfx90a"};
  }

  static void expect_right_code(const Artifact& artifact, int number) {
    EXPECT_THAT(artifact, Compiles());
    const int value = 0x5eed0000 + number;
    EXPECT_TRUE(contains(artifact.code, {reinterpret_cast<const char*>(&value), sizeof value}))
        << number;
  }
  static void expect_right_code(int number) {
    expect_right_code(compiled(numbered(number)), number);
  }

  /// All but the cache's two files of bookkeeping.
  Strings cache_files() const {
    Strings paths;
    for (const auto& file : std::filesystem::recursive_directory_iterator(m_folder / "cache")) {
      if (file.is_regular_file() && !has({"usage", "claims"}, file.path().filename().string()))
        paths.push_back(file.path());
    }
    return paths;
  }

  void expect_only_entries() const {
    EXPECT_THAT(cache_files(), testing::Each(testing::ContainsRegex("/[0-9a-f]{62}$")));
  }

  void expect_nothing_left_over() const {
    EXPECT_TRUE(eventually([&] { return processes_marked(m_folder.path()).empty(); }));
    expect_only_entries();
  }

  ScratchFolder m_folder;
  ScopedVariable m_cache{"HIPJIT_CACHE_DIR", m_folder / "cache"};
};

}  // namespace hipjit::test
