// HIPJIT_REMOTE, against a redis-server or a faulty stand-in that each test starts on loopback.
#include <netinet/in.h>
#include <sys/socket.h>

#include <filesystem>
#include <list>
#include <thread>

#include "compile/toolchains.hpp"
#include "deploy/redis/redis.hpp"
#include "deploy/sandbox.hpp"
#include "support/error.hpp"

namespace hipjit::test {
namespace {

using namespace std::chrono_literals;

const Strings k_application = {k_rtc_application, "k.hip", "-Iinclude", k_gfx90a};
const Strings k_slow_application = {k_rtc_application, "slow.hip", "-std=c++17", k_gfx90a};

struct Port {
  Port() {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(holder.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(holder.get(), reinterpret_cast<sockaddr*>(&address), &size);
    number = ntohs(address.sin_port);
  }

  Descriptor holder{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  int number;
};

class Remote : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    if (!has_redis()) GTEST_SKIP() << "redis-server or hiredis is not installed";
  }

  void start_redis() {
    m_port.holder = Descriptor();
    m_redis.emplace(Strings{*find_program("redis-server"), "--bind", "127.0.0.1", "--save", "",
                            "--port", std::to_string(m_port.number), "--requirepass",
                            "secret@word"});
    ASSERT_TRUE(eventually([&] { return contains(m_redis->out_so_far(), "Ready to accept"); }));
  }

  std::string ask(std::initializer_list<std::string_view> command) const {
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    return Redis({"127.0.0.1", m_port.number, "", "secret@word", "1"}, deadline)
        .call(command, deadline)
        .value.value_or("");
  }

  /// Of a new machine, with a cache of its own.
  Strings node(const std::string& password = "secret%40word", const std::string& key = "secret-key",
               int timeout_ms = 30'000) {
    return {format("HIPJIT_REMOTE=redis://:{}@127.0.0.1:{}/1", password, m_port.number),
            "HIPJIT_REMOTE_KEY=" + key, format("HIPJIT_REMOTE_TIMEOUT_MS={}", timeout_ms),
            format("HIPJIT_CACHE_DIR={}/cache{}", m_folder, ++m_nodes), "HIPJIT_LOG=debug"};
  }

  /// How many times the application compiled.
  size_t compiles(const Strings& application, const Strings& environment) {
    m_last = run(application, environment);
    EXPECT_EQ(m_last.status, 0) << m_last.err;
    EXPECT_THAT(m_last.err, Not(HasSubstr("secret")));
    return occurrences(m_last.err, "compiled: ");
  }

  Port m_port;
  std::optional<Process> m_redis;
  int m_nodes = 0;
  Outcome m_last;
};

TEST_F(Remote, AColdJobCompilesEachKernelOnce) {
  start_redis();
  std::list<Process> ranks;
  for (int i = 0; i < 4; ++i) ranks.emplace_back(k_application + Strings{"count=10"}, node());
  const std::string expected = succeed(k_application + Strings{"count=10"});
  size_t total = 0;
  for (Process& rank : ranks) {
    const Outcome outcome = rank.wait();
    EXPECT_EQ(outcome.out, expected);
    total += occurrences(outcome.err, "compiled: ");
  }
  EXPECT_EQ(total, 10);
  EXPECT_EQ(ask({"DBSIZE"}), "10");
}

TEST_F(Remote, HitsAcrossPathsOnlyWhereContentsMatch) {
  start_redis();
  const auto tree = [&](const std::string& name, const std::string& value) {
    const std::string root = m_folder + "/" + name;
    write(root + "/src/k.hip",
          "#include \"../common.h\"\n#include <cstdint>\n" + read_file("k.hip"));
    write(root + "/common.h", "#define VALUE " + value + "\n");
    write(root + "/include/value.h", "");
    return Strings{k_hipjit, "compile", root + "/src/k.hip",     "-a", "gfx90a", "-o",
                   "-",      "--",      "-I" + root + "/include"};
  };
  EXPECT_EQ(compiles(tree("a", "1"), node()), 1);
  const std::string first = m_last.out;
  EXPECT_EQ(compiles(tree("b", "2"), node()), 1);
  EXPECT_NE(m_last.out, first);
  std::filesystem::remove_all("a");
  const Strings third = node();
  EXPECT_EQ(compiles(tree("somewhere/else", "1"), third), 0);
  EXPECT_EQ(m_last.out, first);
  // The copy in this machine's cache depends on this machine's files.
  EXPECT_EQ(compiles(tree("somewhere/else", "3"), third), 1);
}

TEST_F(Remote, KeepsApartSearchPathsThatRepeatAnotherFolder) {
  start_redis();
  write("other/value.h", "#define VALUE 4\n");
  // Clang drops the -I of a folder that is a system folder too.
  const auto with = [](const char* folder) {
    return k_application + Strings{"-Iother", "-isystem", folder};
  };
  EXPECT_EQ(compiles(with("include"), node()), 1);
  const std::string first = m_last.out;
  EXPECT_EQ(compiles(with("other"), node()), 1);
  EXPECT_NE(m_last.out, first);
}

TEST_F(Remote, HitsAcrossInstallationsOfOneToolchain) {
  namespace fs = std::filesystem;
  start_redis();
  write("k.hip", "#include <stddef.h>\n#include <cstdint>\n" + read_file("k.hip"));
  const fs::path clang = toolchain_for(Platform::amd).clang;
  for (const std::string name : {"one", "two"}) {
    fs::create_directories(name + "/bin");
    for (const fs::path& tool : fs::directory_iterator(clang.parent_path()))
      fs::create_symlink(tool, name / ("bin" / tool.filename()));
    fs::remove(name + "/bin/clang");
    fs::copy_file(clang, name + "/bin/clang");
    fs::create_directory_symlink(clang.parent_path().parent_path() / "lib", name + "/lib");
    EXPECT_EQ(compiles(k_application,
                       node() + Strings{format("HIP_CLANG_PATH={}/{}/bin", m_folder, name)}),
              name == "one" ? 1 : 0);
  }
}

TEST_F(Remote, KeepsApartCodeThatSpellsItsPath) {
  start_redis();
  for (const std::string folder : {"/one", "/two"}) {
    write(m_folder + folder + "/value.h", "__device__ char where[] = __FILE__;\n#define VALUE 1\n");
    compiles({k_rtc_application, "k.hip", "-I" + m_folder + folder, k_gfx90a}, node());
    EXPECT_THAT(m_last.out, HasSubstr(folder + "/value.h"));
  }
}

TEST_F(Remote, MissesWhatFailsAuthentication) {
  start_redis();
  EXPECT_EQ(compiles(k_application, node()), 1);
  const std::string expected = m_last.out;
  const std::string name = ask({"RANDOMKEY"});
  std::string flipped = ask({"GET", name});
  flipped[flipped.size() / 2] ^= 1;
  EXPECT_EQ(compiles(k_application, node("secret%40word", "another")), 1);
  ask({"FLUSHDB"});
  compiles(k_application + Strings{"-DINDEX=1"}, node());
  const std::string of_another_request = ask({"GET", ask({"RANDOMKEY"})});
  for (const std::string& value : {flipped, of_another_request, std::string()}) {
    ask({"SET", name, value});
    EXPECT_EQ(compiles(k_application, node()), 1);
    EXPECT_THAT(m_last.err, HasSubstr("fails authentication"));
    EXPECT_EQ(m_last.out, expected);
  }
  EXPECT_EQ(compiles(k_application, node()), 0);
}

TEST_F(Remote, ReadOnlyModeAndAWrongPasswordWriteNothing) {
  start_redis();
  const Strings read_only = {"HIPJIT_REMOTE_READ_ONLY=on"};
  EXPECT_EQ(compiles(k_application, node() + read_only), 1);
  EXPECT_EQ(compiles(k_application, node("secretly-wrong")), 1);
  EXPECT_THAT(m_last.err, HasSubstr("refused AUTH"));
  EXPECT_THAT(run({k_hipjit, "doctor"}, node("secretly-wrong")).out,
              testing::AllOf(HasSubstr("refused AUTH"), Not(HasSubstr("secret"))));
  EXPECT_EQ(ask({"DBSIZE"}), "0");
  write("key", "secret-key\r\n");
  EXPECT_EQ(
      compiles(k_application, node("secret%40word", "") + Strings{"HIPJIT_REMOTE_KEY_FILE=key"}),
      1);
  EXPECT_EQ(compiles(k_application, node() + read_only), 0);
  EXPECT_THAT(refusal(k_application, node("secret", "")), HasSubstr("set HIPJIT_REMOTE_KEY"));
}

TEST_F(Remote, OutlivesTheHolderOfALease) {
  start_redis();
  write("slow.hip", slow_source(1));
  {
    const Process holder(k_slow_application, node());
    ASSERT_TRUE(eventually([&] { return ask({"RANDOMKEY"}).ends_with(":lease"); }));
  }
  EXPECT_EQ(compiles(k_slow_application, node()), 1);
}

TEST_F(Remote, AFailedCompileReleasesThoseWhoWait) {
  start_redis();
  write("k.hip", "#error broken\n");
  EXPECT_THAT(refusal(k_application, node()), HasSubstr("broken"));
  EXPECT_THAT(ask({"GET", ask({"RANDOMKEY"})}), testing::AnyOf("alone", ""));
}

TEST_F(Remote, AFaultyServerCostsOneWait) {
  const Strings application = k_application + Strings{"count=3"};
  EXPECT_EQ(compiles(application, node()), 3);  // Nobody listens yet.
  EXPECT_EQ(occurrences(m_last.err, "going on without the remote store"), 1);

  ASSERT_EQ(listen(m_port.holder.get(), 8), 0);
  // What it says first, and then again and again.
  for (const auto& [opening, trickle] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", ""},
           {"$100000\r\n", "x"},
           {"*2000000000\r\n", ""},
           {"\x01nonsense\r\n", ""},
           {"-ERR unknown command AUTH secret@word\r\n", ""}}) {
    const std::jthread server([&](const std::stop_token& stop) {
      const Descriptor client(accept(m_port.holder.get(), nullptr, nullptr));
      for (std::string_view words = opening; !stop.stop_requested(); words = trickle) {
        send(client.get(), words.data(), words.size(), MSG_NOSIGNAL);
        std::this_thread::sleep_for(20ms);
      }
    });
    EXPECT_EQ(compiles(application, node("secret%40word", "secret-key", 300)), 3);
    EXPECT_EQ(occurrences(m_last.err, "going on without the remote store"), 1) << opening;
  }
}

}  // namespace
}  // namespace hipjit::test
