// hipjit serve.
#include <sys/socket.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <list>
#include <set>

#include "compile/embedded.hpp"
#include "deploy/sandbox.hpp"
#include "deploy/server/protocol.hpp"
#include "support/serialize.hpp"
#include "worker/channel.hpp"

namespace hipjit::test {
namespace {

const Strings k_application = {k_rtc_application, "k.hip", "-Iinclude", k_gfx90a};
const Strings k_slow_application = {k_rtc_application, "slow.hip", "-std=c++17", k_gfx90a};

class Server : public Sandbox {
 protected:
  /// The server has no toolchain of its own, so the clients' must be used.
  void start() {
    std::filesystem::create_directories(std::filesystem::path(socket_path()).parent_path());
    m_server.emplace(Strings{k_hipjit, "serve", "--json", "--jobs", "2", "--socket", socket_path()},
                     Strings{"HIP_PATH=/proc/none", "HIPJIT_LOG=debug"});
    ASSERT_TRUE(eventually([&] { return contains(m_server->out_so_far(), "jobs"); }));
  }
  json stop() {
    kill(m_server->id(), SIGTERM);
    return json::parse(split(m_server->wait().out, "\n").at(1));
  }
  bool is_compiling() const {
    return eventually([&] { return contains(m_server->err_so_far(), "starting a worker"); });
  }
  // Longer than a socket's address may be.
  std::string socket_path() const { return m_folder + "/" + std::string(100, 'x') + "/socket"; }
  Strings client() const { return {"HIPJIT_SERVER=" + socket_path(), "HIPJIT_LOG=debug"}; }

  std::optional<Process> m_server;
};

TEST_F(Server, CompilesWithEachClientsDirectoryAndEnvironment) {
  start();
  write("other/k.hip", read_file("k.hip"));
  write("other/include/value.h", "#define VALUE 4\n");
  std::set<std::string> results;
  for (const auto& [folder, index] : {std::pair{"", "1"}, {"/other", "1"}, {"/other", "2"}}) {
    std::filesystem::current_path(m_folder + folder);
    const Strings appended = {std::string("HIPRTC_COMPILE_OPTIONS_APPEND=-DINDEX=") + index};
    const Outcome served = run(k_application, client() + appended);
    EXPECT_THAT(served.err, Not(HasSubstr("starting a worker")));
    EXPECT_EQ(served.out, succeed(k_application, appended + Strings{"HIPJIT_ENGINE=command"}));
    results.insert(served.out);
  }
  EXPECT_EQ(results.size(), 3);
  EXPECT_EQ(occurrences(m_server->err_so_far(), "starting a worker"), 1);
  EXPECT_EQ(stop()["compiles"], 3);
  EXPECT_FALSE(std::filesystem::exists(socket_path()));
}

TEST_F(Server, MergesIdenticalRequestsButNotAcrossAnEdit) {
  start();
  const auto apart = [&](int i) {
    return client() + Strings{format("HIPJIT_CACHE_DIR={}/{}", m_folder, i)};
  };
  const std::string first = succeed(k_application, apart(0));
  std::list<Process> clients;
  for (int i = 1; i <= 6; ++i) clients.emplace_back(k_application + Strings{"count=2"}, apart(i));
  for (Process& process : clients) {
    const Outcome outcome = process.wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, Not(HasSubstr("probing")));
  }
  EXPECT_EQ(occurrences(m_server->err_so_far(), "compiled 'k.hip'"), 3);
  write("include/value.h", "#define VALUE 4\n");
  EXPECT_NE(succeed(k_application, apart(7)), first);
}

TEST_F(Server, BoundsTheJobs) {
  start();
  std::list<Process> clients;
  for (int i = 0; i < 6; ++i)
    clients.emplace_back(k_application + Strings{format("-DINDEX={}", i)}, client());
  for (Process& process : clients) EXPECT_EQ(process.wait().status, 0);
  EXPECT_LE(occurrences(m_server->err_so_far(), "starting a worker"), 2);
  EXPECT_EQ(stop()["compiles"], 6);
}

TEST_F(Server, IsNotMissedWhenKilledInMidCompileOrAbsent) {
  start();
  write("slow.hip", slow_source(1) + "// " + m_folder);
  Process application(k_slow_application, client());
  ASSERT_TRUE(is_compiling());
  m_server.reset();
  const Outcome outcome = application.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("going on without the server"));
  succeed(k_application, client());
  start();  // On the socket that the killed one left.
  succeed(k_application + Strings{"-DINDEX=1"}, client());
  EXPECT_EQ(stop()["compiles"], 1);
}

TEST_F(Server, CostsOneWaitWhenFrozen) {
  start();
  kill(m_server->id(), SIGSTOP);
  const Outcome outcome = run(k_application + Strings{"count=3"}, client());
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(occurrences(outcome.err, "going on without the server"), 1);
}

TEST_F(Server, DropsTheJobOfAClientThatHasGone) {
  start();
  write("slow.hip", slow_source(60));
  {
    const Process application(k_slow_application, client());
    ASSERT_TRUE(is_compiling());
  }
  EXPECT_TRUE(eventually([&] { return contains(m_server->err_so_far(), "cancelled"); }));
}

TEST_F(Server, GuardsItsSocket) {
  start();
  struct stat status{};
  ASSERT_EQ(stat(socket_path().c_str(), &status), 0);
  EXPECT_EQ(status.st_mode & 0777, 0600);
  EXPECT_THAT(refusal({k_hipjit, "serve", "--socket", socket_path()}),
              HasSubstr("already listening"));
  EXPECT_THAT(refusal({k_hipjit, "serve", "--socket", "k.hip"}), HasSubstr("not a socket"));
  for (const std::string& message : {std::string("nonsense"), encode(ServerCall{"another build"}),
                                     encode(ServerCall{build_identity(), Verb::compile, "cut"})}) {
    const Descriptor connection(socket(AF_UNIX, SOCK_STREAM, 0));
    ASSERT_TRUE(connect_to(connection.get(), socket_path()));
    send_message(connection.get(), message);
    EXPECT_FALSE(receive_message(connection.get()).is_message);
  }
  succeed(k_application, client());
  EXPECT_EQ(stop()["compiles"], 1);
}

}  // namespace
}  // namespace hipjit::test
