// Processes that share a cache, and are killed. HIPJIT_TEST_KILLS and HIPJIT_TEST_PROCESSES
// lengthen the runs.
#include "compile/faults.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <random>
#include <thread>

#include "cache/disk_store.hpp"
#include "support/os/environment.hpp"
#include "support/os/process.hpp"
#include "support/serialize.hpp"

namespace hipjit::test {
namespace {

void run_children(int count, const std::function<void(int)>& body) {
  std::vector<pid_t> children(count);
  for (int i = 0; i < count; ++i) children[i] = start_child([&] { body(i); });
  for (const pid_t child : children) EXPECT_TRUE(child_succeeds(child));
}

void kill_child(pid_t child) {
  kill(child, SIGKILL);
  EXPECT_EQ(wait_for(child), SIGKILL) << "it had failed";
}

std::uint64_t kills_wanted() { return environment_quantity("HIPJIT_TEST_KILLS").value_or(40); }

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
  DiskStore store(CacheSettings::from(Settings::capture()));
  const pid_t holder = start_child([&] {
    const auto claim = store.get_or_claim({});
    store.get_or_claim({1});  // Ending another claim must not end this one.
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
  EXPECT_THAT(error_from([&] { store.get_or_claim({}, stop.get_token()); }), HasSubstr("cancelled"))
      << "it would have to wait";
  EXPECT_EQ(error_from([&] { store.get_or_claim({1}, stop.get_token()); }), "no error");
  kill_child(holder);
  EXPECT_EQ(error_from([&] { store.get_or_claim({}, stop.get_token()); }), "no error");
  m_folder.write("done", "");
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
  EXPECT_LE(DiskStore(CacheSettings::from(Settings::capture())).usage().bytes, 240 << 10);
}

// These writers do nothing else, so nearly every kill comes in mid-write.
TEST_F(Faults, RandomKillsOfWritersLeaveOnlyWholeEntries) {
  m_folder.write("cache/v1/usage", "");
  DiskStore store(CacheSettings::from(Settings::capture()));
  const auto entry = std::make_shared<const Entry>(Entry{{}, std::string(200'000, 'x')});
  std::minstd_rand random(1);
  for (std::uint64_t round = 0; round < kills_wanted(); ++round) {
    const auto key = [&](int number) { return digest_of(encode(round, number)); };
    const pid_t writer = start_child([&] {
      for (int number = 0;; ++number) {
        const auto claim = store.get_or_claim(key(number));
        store.put(key(number), entry);
      }
    });
    ASSERT_TRUE(eventually([&] { return store.get(key(0)) != nullptr; }));
    usleep(random() % 2000);
    kill_child(writer);
    size_t whole = 0;
    while (store.get(key(int(whole)))) ++whole;
    ASSERT_EQ(cache_files().size(), whole);
    store.trim(0);
  }
}

TEST_F(Faults, RandomKillsNeverGiveWrongCode) {
  const ScopedVariable socket("HIPJIT_SERVER", m_folder / "socket");
  const auto start_server = [] { return spawn({{HIPJIT_CLI, "serve", "--arch", "gfx90a"}}); };
  ASSERT_TRUE(succeeds_in_child([] { expect_right_code(0); }));
  int first = 0;
  const auto start_client = [&] {
    first += 5;
    return start_child([&] {
      for (int number = first; !HasFailure(); ++number) {
        // Four kills in a row are reported as such, which is the one other outcome allowed.
        const Artifact artifact = compiled(numbered(number));
        if (!contains(artifact.log, "was killed")) expect_right_code(artifact, number);
      }
    });
  };
  pid_t server = start_server();
  pid_t client = start_client();
  std::minstd_rand random(1);
  for (std::uint64_t killed = 0; killed < kills_wanted();) {
    usleep(random() % 150'000);
    std::vector<pid_t> workers = processes_marked(m_folder.path());
    std::erase(workers, server);
    const unsigned choice = random() % 6;
    if (choice == 0) {
      kill_child(server);
      server = start_server();
    } else if (choice <= 2) {
      kill_child(client);
      client = start_client();
    } else if (workers.empty()) {
      continue;
    } else {
      kill(workers[random() % workers.size()], SIGKILL);
    }
    ++killed;
  }
  kill_child(client);
  kill_child(server);
  EXPECT_TRUE(succeeds_in_child([&] {
    for (int number = 0; number < first + 20; ++number) expect_right_code(number);
  }));
  expect_nothing_left_over();
}

}  // namespace
}  // namespace hipjit::test
