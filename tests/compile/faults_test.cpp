// Faults around the cache. HIPJIT_TEST_KILLS lengthens the run with random kills.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <random>
#include <thread>

#include "cache/disk_store.hpp"
#include "compile/support.hpp"
#include "support/environment.hpp"
#include "support/process.hpp"

namespace hipjit::test {
namespace {

namespace fs = std::filesystem;

class Faults : public WithToolchain {
 protected:
  static Request numbered(int number) {
    return {.source =
                text("extern \"C\" __global__ void k(int* p) {{ *p = {}; }}", 0x5eed0000 + number),
            .target = "gfx90a"};
  }

  static void expect_right_code(int number) {
    const Artifact artifact = compiled(numbered(number));
    EXPECT_THAT(artifact, Compiles());
    const int value = 0x5eed0000 + number;
    EXPECT_TRUE(contains(artifact.code, {reinterpret_cast<const char*>(&value), sizeof value}))
        << number;
  }

  Strings cache_files() const {
    Strings paths;
    for (const auto& file : fs::recursive_directory_iterator(m_folder / "cache")) {
      if (file.is_regular_file()) paths.push_back(file.path());
    }
    return paths;
  }

  void expect_nothing_left_over() const {
    EXPECT_TRUE(eventually([&] { return processes_marked(m_folder.path()).empty(); }));
    EXPECT_THAT(cache_files(), testing::Each(Not(testing::ContainsRegex("\\.(tmp|claim)$"))));
  }

  static void run_children(int count, const std::function<void(int)>& body) {
    std::vector<pid_t> children(count);
    for (int i = 0; i < count; ++i) children[i] = start_child([&] { body(i); });
    for (const pid_t child : children) EXPECT_TRUE(child_succeeds(child));
  }

  ScratchFolder m_folder;
  ScopedVariable m_cache{"HIPJIT_CACHE_DIR", m_folder / "cache"};
};

TEST_F(Faults, ManyProcessesCompileOneKernelOnce) {
  auto* compiles =
      new (mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
          std::atomic<int>(0);
  run_children(16, [&](int) {
    const Compilation compilation = compile_request(numbered(1));
    EXPECT_THAT(*compilation.artifact, Compiles());
    if (compilation.origin == Origin::engine) ++*compiles;
  });
  EXPECT_EQ(*compiles, 1);
  expect_nothing_left_over();
}

TEST_F(Faults, AKilledHolderBlocksNobody) {
  DiskStore store(CacheSettings::from_environment());
  const pid_t holder = start_child([&] {
    const auto claim = store.claim({});
    // A child of the holder that outlives it must not keep the claim.
    if (fork() == 0) {
      eventually([&] { return is_file(m_folder / "done") || !is_directory(m_folder.path()); });
      _exit(0);
    }
    m_folder.write("held", "");
    pause();
  });
  ASSERT_TRUE(eventually([&] { return is_file(m_folder / "held"); }));
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THAT(error_from([&] { store.claim({}, stop.get_token()); }), HasSubstr("cancelled"))
      << "it would have to wait";
  kill(holder, SIGKILL);
  wait_for(holder);
  EXPECT_EQ(error_from([&] { store.claim({}, stop.get_token()); }), "no error");
  m_folder.write("done", "");
}

TEST_F(Faults, DamagedEntriesAndPrecompiledHeadersCostACompile) {
  const std::function<void(std::string&)> damages[] = {
      [](std::string& bytes) { bytes.resize(bytes.size() / 2); },
      [](std::string& bytes) { bytes[bytes.size() * 2 / 3] ^= 1; },
      [](std::string& bytes) { bytes.clear(); }, [](std::string& bytes) { bytes[7] = 2; }};
  ASSERT_TRUE(succeeds_in_child([] { expect_right_code(1); }));
  for (const auto& damage : damages) {
    for (const std::string& path : cache_files()) {
      std::string bytes = read_file(path);
      if (!path.ends_with("usage")) damage(bytes);
      write_file_atomically(path, bytes);
    }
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

// A limit on file size fails writes as a full disk does.
TEST_F(Faults, AFullDiskLeavesNoPartialEntry) {
  EXPECT_TRUE(succeeds_in_child([] {
    expect_right_code(1);
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit small{1000, RLIM_INFINITY};
    setrlimit(RLIMIT_FSIZE, &small);
    expect_right_code(2);
  }));
  expect_nothing_left_over();
  EXPECT_TRUE(succeeds_in_child([] { expect_right_code(2); }));
}

TEST_F(Faults, ManyProcessesShareACacheThatEvictsAllTheTime) {
  const int processes = static_cast<int>(environment_quantity("HIPJIT_TEST_PROCESSES").value_or(6));
  const ScopedVariable size("HIPJIT_CACHE_SIZE", "200K");
  const ScopedVariable jobs("HIPJIT_JOBS", "1");
  run_children(processes, [](int process) {
    std::vector<std::jthread> threads;
    threads.reserve(8);
    for (int thread = 0; thread < 8; ++thread) {
      threads.emplace_back([=] {
        std::minstd_rand random(process * 8 + thread + 1);
        for (int i = 0; i < 4; ++i) expect_right_code(static_cast<int>(random() % 80));
      });
    }
  });
  expect_nothing_left_over();
  EXPECT_LE(DiskStore(CacheSettings::from_environment()).usage().bytes, 240 << 10);
}

TEST_F(Faults, RandomKillsNeverGiveWrongCode) {
  const auto kills = environment_quantity("HIPJIT_TEST_KILLS").value_or(30);
  ASSERT_TRUE(succeeds_in_child([] { expect_right_code(0); }));
  std::minstd_rand random(1);
  int first = 0;
  const auto start_client = [&] {
    first += 5;
    return start_child([&] {
      for (int number = first; !HasFailure(); ++number) {
        // Four kills in a row are reported as such, which is the one other outcome allowed.
        if (!contains(compiled(numbered(number)).log, "was killed")) expect_right_code(number);
      }
    });
  };
  const auto end_client = [](pid_t client) {
    kill(client, SIGKILL);
    EXPECT_EQ(wait_for(client), SIGKILL) << "the client had failed";
  };
  pid_t client = start_client();
  for (std::uint64_t killed = 0; killed < kills;) {
    usleep(random() % 150'000);
    const std::vector<pid_t> workers = processes_marked(m_folder.path());
    if (random() % 3 == 0) {
      end_client(client);
      client = start_client();
      ++killed;
    } else if (!workers.empty()) {
      kill(workers[random() % workers.size()], SIGKILL);
      ++killed;
    }
  }
  end_client(client);
  EXPECT_TRUE(succeeds_in_child([&] {
    for (int number = 0; number < first + 20; ++number) expect_right_code(number);
  }));
  EXPECT_TRUE(eventually([&] { return processes_marked(m_folder.path()).empty(); }));
}

}  // namespace
}  // namespace hipjit::test
