// Workers, and the hosts that they must not harm.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "compile/support.hpp"
#include "support/os/cores.hpp"

namespace hipjit::test {
namespace {

// Each test's body runs in a child, whose workers are its own and carry a mark.
class Workers : public WithToolchain {
 protected:
  void in_child(const std::function<void()>& body) {
    EXPECT_TRUE(succeeds_in_child(body));
    EXPECT_TRUE(eventually([&] { return workers().empty(); }))
        << "workers must end with the application";
  }

  std::vector<pid_t> workers() const { return processes_marked(m_folder.path()); }

  static void expect_a_compile() { EXPECT_THAT(compiled(storing("1")), Compiles()); }

  ScratchFolder m_folder;
  ScopedVariable m_mark{"HIPJIT_TEST_MARK", m_folder.path()};
};

TEST_F(Workers, ThreadsCompileInParallelUpToTheLimit) {
  in_child([] {
    const ScopedVariable jobs("HIPJIT_JOBS", "2");
    std::stop_source stop;
    const auto start_endless = [&] {
      return std::async(std::launch::async, [&] {
        return error_from([&] { compile_request(endless_request(), stop.get_token()); });
      });
    };
    auto first = start_endless();
    expect_a_compile();
    auto second = start_endless();
    auto waiting = start_endless();
    stop.request_stop();
    for (auto* result : {&first, &second, &waiting})
      EXPECT_THAT(result->get(), HasSubstr("cancelled"));
    expect_a_compile();
  });
}

TEST_F(Workers, AKilledWorkerIsReplaced) {
  in_child([&] {
    expect_a_compile();
    ASSERT_THAT(workers(), Not(IsEmpty()));
    for (const pid_t worker : workers()) kill(worker, SIGKILL);
    expect_a_compile();
  });
}

TEST_F(Workers, ACrashIsAnErrorWithALog) {
  in_child([] {
    EXPECT_THAT(compiled(storing("1", "#pragma clang __debug crash")),
                FailsWith("the compiler crashed"));
    EXPECT_THAT(compiled(storing("1", "#pragma clang __debug llvm_fatal_error")),
                FailsWith("llvm_fatal_error"));
    expect_a_compile();
  });
}

TEST_F(Workers, BackEndOptionsDoNotLeak) {
  in_child([] {
    const ScopedVariable off("HIPJIT_CACHE", "off");
    const ScopedVariable jobs("HIPJIT_JOBS", "1");
    Request request = annotated_request(HIPJIT_PROGRAMS "/nbody.hip");
    const std::string plain = compiled(request).code;
    append(request.options, {"-mllvm", "-vgpr-regalloc=basic"});
    const Artifact changed = compiled(request);
    EXPECT_THAT(changed, Compiles());
    EXPECT_FALSE(changed.code == plain);
    EXPECT_TRUE(compiled(annotated_request(HIPJIT_PROGRAMS "/nbody.hip")).code == plain);
  });
}

TEST_F(Workers, AreNotPinnedWithTheThreadThatStartsThem) {
  const Cores cores = process_cores();
  if (cores.size() < 2) GTEST_SKIP() << "there is only one core";
  in_child([&] {
    std::thread([&] {
      run_on({cores[0]});
      EXPECT_EQ(usable_cores(), cores.size());
      expect_a_compile();
    }).join();
    cpu_set_t allowed;
    ASSERT_EQ(sched_getaffinity(workers().at(0), sizeof allowed, &allowed), 0);
    EXPECT_EQ(CPU_COUNT(&allowed), cores.size());
  });
}

TEST_F(Workers, HaveAllTheCoresOfAHostThatOpenMpHasPinned) {
  const Cores cores = process_cores();
  if (cores.size() < 2) GTEST_SKIP() << "there is only one core";
  if (loaded_library("libgomp")) GTEST_SKIP() << "OpenMP has read its variables already";
  in_child([&] {
    const ScopedVariable bind("OMP_PROC_BIND", "true");
    ASSERT_TRUE(SharedLibrary("libgomp.so.1"));
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    ASSERT_EQ(CPU_COUNT(&allowed), 1);
    EXPECT_EQ(process_cores(), cores);
  });
}

TEST_F(Workers, AreNotTheHostsChildren) {
  in_child([] {
    expect_a_compile();
    EXPECT_EQ(wait(nullptr), -1);
  });
}

TEST_F(Workers, ServeAHostThatIgnoresOrBlocksSignals) {
  in_child([&] {
    const ScopedVariable cold("HIPJIT_CACHE_DIR", m_folder / "cache");
    std::signal(SIGCHLD, SIG_IGN);
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    expect_a_compile();
  });
}

TEST_F(Workers, ServeAHostThatClosesDescriptors) {
  in_child([&] {
    expect_a_compile();
    closefrom(3);
    std::vector<int> reused(12);
    for (int& descriptor : reused)
      descriptor = open((m_folder / "mine").c_str(), O_RDWR | O_CREAT, 0600);
    expect_a_compile();
    for (const int descriptor : reused) EXPECT_EQ(lseek(descriptor, 0, SEEK_END), 0);
    closefrom(0);
    expect_a_compile();
  });
}

TEST_F(Workers, ServeBothSidesOfAForkInMidCompile) {
  in_child([&] {
    const ScopedVariable jobs("HIPJIT_JOBS", "2");
    const std::jthread busy([](const std::stop_token& stop) {
      error_from([&] { compile_request(endless_request(), stop); });
    });
    expect_a_compile();
    const pid_t child = start_child(expect_a_compile);
    expect_a_compile();
    EXPECT_TRUE(child_succeeds(child));
  });
}

TEST_F(Workers, EndWithAnApplicationThatExitsInMidCompile) {
  in_child([&] {
    std::thread([] { compiled(endless_request()); }).detach();
    expect_a_compile();
    std::atexit([] { _exit(compiled(storing("2")).succeeded ? 0 : 1); });
    std::exit(2);
  });
}

TEST_F(Workers, SurviveTheLibraryBeingClosed) {
  in_child([&] {
    const std::string copy = m_folder.write("libhiprtc.so", read_file(HIPJIT_DROP_IN), 0755);
    void* handle = dlopen(copy.c_str(), RTLD_NOW);
    EXPECT_THAT(RtcClient(copy).compile(storing("1")), Compiles());
    for (int opens = 2; opens > 0; --opens) dlclose(handle);
    EXPECT_TRUE(succeeds_in_child([] {}));
  });
}

TEST_F(Workers, FewDescriptorsGiveAnErrorAndThenRecover) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizers need descriptors of their own";
#endif
  in_child([] {
    rlimit before{};
    getrlimit(RLIMIT_NOFILE, &before);
    for (rlim_t most = 4; most < 20; most += 3) {
      const rlimit few{most, before.rlim_max};
      setrlimit(RLIMIT_NOFILE, &few);
      const std::string error = error_from(expect_a_compile);
      setrlimit(RLIMIT_NOFILE, &before);
      EXPECT_THAT(error, testing::AnyOf("no error", HasSubstr("Too many open files")));
    }
    expect_a_compile();
  });
}

TEST_F(Workers, LimitsStopRunawaySources) {
  in_child([] {
    std::string bomb = "#define A0 1,\n";
    for (int level = 1; level <= 40; ++level)
      bomb += format("#define A{0} A{1} A{1}\n", level, level - 1);
    {
      const ScopedVariable memory("HIPJIT_MEMORY_LIMIT", "400M");
      EXPECT_THAT(compiled(storing("1", bomb + "int all[] = {A40};")),
                  FailsWith("HIPJIT_MEMORY_LIMIT"));
      EXPECT_THAT(compiled(storing("1", "#include \"/dev/zero\"")), FailsWith("/dev/zero"));
    }
    {
      const ScopedVariable time("HIPJIT_TIME_LIMIT", "1");
      EXPECT_THAT(compiled(endless_request()), FailsWith("HIPJIT_TIME_LIMIT"));
    }
    EXPECT_THAT(
        compiled(storing("F<0>::n", "template <int N> struct F { enum { n = F<N + 1>::n }; };")),
        FailsWith("maximum depth"));
    std::string warnings;
    for (int i = 0; i < 3000; ++i) warnings += "#warning once more\n";
    const Artifact noisy = compiled(storing("1", warnings));
    EXPECT_THAT(noisy, Compiles());
    EXPECT_LT(noisy.log.size(), 100'000);
    EXPECT_THAT(compiled(storing("misspelt", warnings)), FailsWith("'misspelt'"));
    expect_a_compile();
  });
}

}  // namespace
}  // namespace hipjit::test
