// Caches and scratch folders that are damaged, missing, full or read-only.
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "compile/embedded.hpp"
#include "compile/faults.hpp"

namespace hipjit::test {
namespace {

namespace fs = std::filesystem;

TEST_F(Faults, DamagedEntriesAndPrecompiledHeadersCostACompile) {
  const auto edited = [](const std::function<void(std::string&)>& edit) {
    return [=](const std::string& path) {
      std::string bytes = read_file(path);
      edit(bytes);
      write_file_atomically(path, bytes);
    };
  };
  const std::function<void(const std::string&)> damages[] = {
      edited([](std::string& bytes) { bytes.resize(bytes.size() / 2); }),
      edited([](std::string& bytes) { bytes[bytes.size() * 2 / 3] ^= 1; }),
      edited([](std::string& bytes) { bytes.clear(); }),
      edited([](std::string& bytes) { bytes[7] = 2; }),
      [](const std::string& path) { fs::resize_file(path, std::uint64_t{1} << 40); }};
  ASSERT_TRUE(succeeds_in_child([] { expect_right_code(1); }));
  for (const auto& damage : damages) {
    std::ranges::for_each(cache_files(), damage);
    EXPECT_TRUE(succeeds_in_child([] {
      EXPECT_EQ(compile_request(numbered(1)).origin, Origin::engine);
      expect_right_code(1);
    }));
  }
  EXPECT_TRUE(
      succeeds_in_child([] { EXPECT_EQ(compile_request(numbered(1)).origin, Origin::disk); }));
}

TEST_F(Faults, NoUsableFolderCostsOnlyTheCache) {
  EXPECT_TRUE(succeeds_in_child([&] {
    int number = 0;
    for (const std::string& folder :
         {m_folder.write("a file", ""), std::string("/proc/hipjit"), std::string()}) {
      const ScopedVariable cache("HIPJIT_CACHE_DIR", folder);
      const ScopedVariable home("HOME", std::nullopt);
      const ScopedVariable xdg("XDG_CACHE_HOME", std::nullopt);
      const ScopedVariable scratch("TMPDIR", "/no/such/folder");
      expect_right_code(++number);
    }
    expect_right_code(++number);
    fs::remove_all(m_folder / "cache");
    expect_right_code(++number);
    EXPECT_THAT(cache_files(), Not(IsEmpty()));
  }));
}

// SIGXFSZ keeps its default action, which ends a process.
TEST_F(Faults, ALimitOnFileSizeDoesNotEndTheApplication) {
  const auto limit_files = [] {
    const rlimit small{1000, RLIM_INFINITY};
    setrlimit(RLIMIT_FSIZE, &small);
  };
  EXPECT_TRUE(succeeds_in_child([&] {
    expect_right_code(1);
    limit_files();
    expect_right_code(2);
  }));
  EXPECT_TRUE(succeeds_in_child([&] {
    limit_files();
    expect_right_code(1);
    if (!contains(error_from([] { compiled(numbered(2)); }), "ulimit -f")) _exit(1);
  }));
  expect_nothing_left_over();
  EXPECT_TRUE(succeeds_in_child([] { expect_right_code(2); }));
}

// The limit holds for the tools too, and lets the worker start but not write a precompiled header.
TEST_F(Faults, AShortageIsNotRememberedAsAnErrorInThePrelude) {
  const ScopedVariable engine("HIPJIT_ENGINE", "command");
  const rlim_t most =
      std::ranges::find(embedded_workers().files, "worker", &EmbeddedFile::name)->contents.size();
  const Request request = storing("1", "#include <complex>");
  EXPECT_TRUE(succeeds_in_child([&] {
    const rlimit small{most, most};
    setrlimit(RLIMIT_FSIZE, &small);
    EXPECT_THAT(compiled(request), testing::AnyOf(Compiles(), FailsWith("File")));
  }));
  EXPECT_TRUE(succeeds_in_child([&] { EXPECT_THAT(compiled(request), Compiles()); }));
}

/// Each test mounts its file systems in a child, where no other process sees them.
class DiskFaults : public Faults {
 protected:
  void SetUp() override {
    Faults::SetUp();
    if (!succeeds_in_child([&] { _exit(hide_mounts() && mount_on("trial", 0, "") ? 0 : 1); }))
      GTEST_SKIP() << "this machine lets no test mount a file system";
  }

  static void in_child(const std::function<void()>& body) {
    EXPECT_TRUE(succeeds_in_child([&] {
      ASSERT_TRUE(hide_mounts());
      body();
    }));
  }

  bool mount_on(const std::string& name, unsigned long flags, const std::string& size) const {
    fs::create_directory(m_folder / name);
    const std::string options = size.empty() ? "mode=700" : "mode=700,size=" + size;
    return mount("tmpfs", (m_folder / name).c_str(), "tmpfs", flags, options.c_str()) == 0;
  }

 private:
  static bool hide_mounts() {
    const std::string user = format("{0} {0} 1", geteuid()), group = format("{0} {0} 1", getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return false;
    std::ofstream("/proc/self/setgroups") << "deny";
    std::ofstream("/proc/self/uid_map") << user;
    std::ofstream("/proc/self/gid_map") << group;
    return true;
  }
};

TEST_F(DiskFaults, AFullDiskCostsOnlyTheCacheUntilThereIsRoom) {
  in_child([&] {
    ASSERT_TRUE(mount_on("cache", 0, "64k"));
    for (int number = 0; number < 20; ++number) expect_right_code(number);
    expect_only_entries();
    EXPECT_LT(cache_files().size(), 20);
    ASSERT_TRUE(mount_on("cache", MS_REMOUNT, "64m"));
    expect_right_code(20);
    EXPECT_TRUE(
        succeeds_in_child([] { EXPECT_EQ(compile_request(numbered(20)).origin, Origin::disk); }));
  });
}

TEST_F(DiskFaults, AFullDiskLeavesAnOutputAsItWas) {
  in_child([&] {
    ASSERT_TRUE(mount_on("out", 0, "16k"));
    const std::string path = m_folder.write("out/kernel", "before");
    EXPECT_THAT(error_from([&] { write_file_atomically(path, std::string(20'000, 'x')); }),
                HasSubstr("No space left"));
    EXPECT_EQ(read_file(path), "before");
    EXPECT_EQ(std::distance(fs::directory_iterator(m_folder / "out"), {}), 1);
  });
}

TEST_F(DiskFaults, AReadOnlyCacheStillServesItsEntries) {
  in_child([&] {
    ASSERT_TRUE(mount_on("cache", 0, ""));
    ASSERT_TRUE(succeeds_in_child([] { expect_right_code(1); }));
    ASSERT_TRUE(eventually([&] { return mount_on("cache", MS_REMOUNT | MS_RDONLY, ""); }));
    EXPECT_EQ(compile_request(numbered(1)).origin, Origin::disk);
    expect_right_code(2);
  });
}

TEST_F(DiskFaults, NothingIsExecutedFromOrLeftInAScratchFolder) {
  in_child([&] {
    ASSERT_TRUE(mount_on("scratch", MS_NOEXEC, ""));
    ASSERT_TRUE(mount_on("cache", MS_NOEXEC, ""));
    const ScopedVariable scratch("TMPDIR", m_folder / "scratch");
    expect_right_code(1);
    const ScopedVariable engine("HIPJIT_ENGINE", "command");
    expect_right_code(2);
    EXPECT_TRUE(fs::is_empty(m_folder / "scratch"));
  });
}

}  // namespace
}  // namespace hipjit::test
