// Edits a random tree of headers and include folders, and after each edit holds every source of
// artifacts against a compile that uses none. HIPJIT_TEST_SEED and HIPJIT_TEST_STEPS vary the run.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <random>

#include "code_object/elf.hpp"
#include "compile/cache_sources.hpp"
#include "compile/keys.hpp"
#include "deploy/bundles/bundle_source.hpp"
#include "deploy/default_compiler.hpp"
#include "deploy/recordings/journal.hpp"
#include "deploy/recordings/replay.hpp"
#include "deploy/redis/redis_source.hpp"
#include "deploy/sandbox.hpp"
#include "deploy/server/client.hpp"
#include "support/error.hpp"
#include "worker/pool.hpp"

namespace hipjit::test {
namespace {

namespace fs = std::filesystem;

/// A header includes only later names, so nothing recurses.
const Strings k_names = {"a.h", "lib/a.h", "lib/b.h", "b.h", "lib/deep/c.h"};
const Strings k_folders = {"f0", "f1", "f2", "f1/lib"};

class Tree {
 public:
  Tree(std::string root, std::uint64_t seed) : m_root(std::move(root)), m_random(seed) {
    for (int i = 0; i < 12; ++i) write_header();
    choose_folders();
    choose_source();
  }

  /// Says what it did.
  std::string edit() {
    switch (below(12)) {
      case 0:
      case 1:
      case 2:
        return write_header();
      case 3:
      case 4:
      case 5:
        return remove(existing_header());
      case 6:
        return remove(m_root + "/" + any_of(k_folders));
      case 7:
        return change_in_place(existing_header());
      case 8:
        return choose_folders();
      case 9:
        return change_one_folder();
      case 10:
        return move();
      default:
        return choose_source();
    }
  }

  Request request() const {
    Request request{.source = m_source, .name = "k.hip", .target = "gfx90a"};
    for (const auto& [flag, folder] : m_search_path)
      append(request.options, {flag, m_root + "/" + folder});
    return request;
  }

 private:
  size_t below(size_t limit) { return m_random() % limit; }
  const std::string& any_of(const Strings& choices) { return choices[below(choices.size())]; }

  std::string include_if_found(const std::string& name) {
    const std::string spelled = below(2) == 0 ? format("<{}>", name) : format("\"{}\"", name);
    return format("#if __has_include({0})\n#include {0}\n#endif\n", spelled);
  }

  /// Each version of each header defines a variable of its own, so the code shows which were read.
  std::string write_header() {
    const size_t index = below(k_names.size());
    const std::string path = format("{}/f{}/{}", m_root, below(3), k_names[index]);
    std::string text =
        format("#ifndef G{0}\n#define G{0}\n__device__ int read_{0} = 1;\n#endif\n", m_next++);
    for (size_t later = index + 1; later < k_names.size(); ++later) {
      if (below(4) == 0) text += include_if_found(k_names[later]);
    }
    if (index == 1 && below(2) == 0) text += include_if_found("b.h");
    write(path, text);
    return format("wrote {}:\n{}", path, text);
  }

  std::string existing_header() {
    Strings paths;
    for (const auto& entry : fs::recursive_directory_iterator(m_root)) {
      if (entry.is_regular_file()) paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths.empty() ? m_root + "/none" : any_of(paths);
  }

  static std::string remove(const std::string& path) {
    fs::remove_all(path);
    return "removed " + path;
  }

  /// Keeps the file's size and time.
  std::string change_in_place(const std::string& path) {
    if (!is_file(path)) return write_header();
    const auto time = fs::last_write_time(path);
    const std::string text = read_file(path);
    write(path, replace_all(text, text.substr(text.find('G') + 1, 6), std::to_string(m_next++)));
    fs::last_write_time(path, time);
    return "changed " + path;
  }

  std::string choose_folders() {
    m_search_path.resize(2 + below(3));
    for (auto& [flag, folder] : m_search_path) {
      flag = any_of({"-I", "-I", "-isystem", "-iquote", "-idirafter"});
      folder = any_of(k_folders);
    }
    return "chose " + join(request().options, " ");
  }

  std::string change_one_folder() {
    m_search_path[below(m_search_path.size())].second = any_of(k_folders);
    return "chose " + join(request().options, " ");
  }

  std::string move() {
    fs::rename(m_root, m_root + "x");
    return "moved to " + (m_root += "x");
  }

  std::string choose_source() {
    m_source.clear();
    for (int i = 0; i < 2; ++i) {
      const std::string& name = any_of(k_names);
      m_source += below(5) > 0 ? include_if_found(name) : format("#include \"{}\"\n", name);
    }
    m_source += "extern \"C\" __global__ void k() {}\n";
    return "chose the source:\n" + m_source;
  }

  std::string m_root;
  std::mt19937_64 m_random;
  int m_next = 100'000;
  std::vector<std::pair<std::string, std::string>> m_search_path;
  std::string m_source;
};

std::string headers_read(const Artifact& artifact) {
  if (!artifact.succeeded) return "fails";
  std::set<std::string> names;
  const ElfFile code(artifact.code);
  for (const ElfFile::Symbol& symbol : code.symbols()) {
    if (symbol.name.starts_with("read_")) names.emplace(symbol.name);
  }
  return join({names.begin(), names.end()}, " ");
}

class Answering : public ArtifactSource {
 public:
  using Function = std::function<Compilation(Query&, const Sources&)>;
  explicit Answering(Function function) : m_function(std::move(function)) {}
  Compilation answer(Query& query, const Sources& later) override {
    return m_function(query, later);
  }

 private:
  Function m_function;
};

class Staleness : public Sandbox {
 protected:
  /// One source, with workers behind it.
  Compiler with_only(const std::shared_ptr<ArtifactSource>& source, bool takes_shortcuts = true) {
    const auto prepare = [takes_shortcuts](Query& query, const Sources& later) {
      complete_job(query.job, query.settings);
      query.job.takes_shortcuts = takes_shortcuts;
      add_environment(query.job);
      query.cache_key = cache_key(query.job);
      return later.ask(query);
    };
    const auto run = [this](Query& query, const Sources&) {
      return Compilation::of(m_workers.run(query.job, {}), Origin::engine);
    };
    return Compiler(
        {std::make_shared<Answering>(prepare), source, std::make_shared<Answering>(run)});
  }

  void set(const char* variable, const std::string& value) {
    setenv(variable, value.c_str(), 1);
    m_variables.push_back(variable);
  }

  void TearDown() override {
    for (const char* variable : m_variables) unsetenv(variable);
    Sandbox::TearDown();
  }

  void start_server() {
    set("HIPJIT_SERVER", m_folder + "/server");
    m_server.emplace(Strings{k_hipjit, "serve", "--arch", "gfx90a"});
    ASSERT_TRUE(eventually([&] { return contains(m_server->out_so_far(), "ready"); }));
  }

  void start_redis() {
    m_server.emplace(Strings{*find_program("redis-server"), "--port", "0", "--save", "",
                             "--unixsocket", m_folder + "/redis"});
    ASSERT_TRUE(eventually([&] { return fs::exists("redis"); }));
    set("HIPJIT_REMOTE", "redis+unix://" + m_folder + "/redis");
    set("HIPJIT_REMOTE_KEY", "key");
    set("HIPJIT_REMOTE_TIMEOUT_MS", "30000");
  }

  /// Calls `check` with the request and what a fresh compile reads, after each edit.
  void after_each_edit(const std::function<void(const Request&, const std::string&)>& check) {
    const Settings settings = Settings::capture();
    const std::uint64_t seed = settings.quantity("HIPJIT_TEST_SEED").value_or(1);
    const Compiler reference = with_only(std::make_shared<Journaling>(), false);
    Tree tree(m_folder + "/tree", seed);
    std::string history = format("seed {}", seed);
    for (auto steps = settings.quantity("HIPJIT_TEST_STEPS").value_or(60); steps > 0; --steps) {
      SCOPED_TRACE(history + "\n" + join(tree.request().options, " "));
      check(tree.request(), headers_read(*reference.compile(tree.request()).artifact));
      if (HasFailure()) return;
      history += "\n" + tree.edit();
    }
  }

  void expect_no_stale_hit(const std::shared_ptr<ArtifactSource>& source) {
    const Compiler compiler = with_only(source);
    int hits = 0;
    after_each_edit([&](const Request& request, const std::string& expected) {
      const Compilation compilation = compiler.compile(request);
      EXPECT_EQ(headers_read(*compilation.artifact), expected) << describe(compilation.origin);
      hits += compilation.origin == Origin::engine ? 0 : 1;
    });
    EXPECT_GT(hits, 0);
  }

 private:
  WorkerPool m_workers;
  std::optional<Process> m_server;
  std::vector<const char*> m_variables;
};

TEST_F(Staleness, OfMemory) { expect_no_stale_hit(std::make_shared<MemorySource>(1 << 20)); }

TEST_F(Staleness, OfDisk) { expect_no_stale_hit(std::make_shared<DiskSource>()); }

TEST_F(Staleness, OfTheServer) {
  start_server();
  expect_no_stale_hit(std::make_shared<ServerSource>());
}

TEST_F(Staleness, OfRedis) {
  if (!has_redis()) GTEST_SKIP() << "redis-server or hiredis is not installed";
  start_redis();
  expect_no_stale_hit(std::make_shared<RedisSource>());
}

// Each step is recorded, and is built into the bundle one edit later.
TEST_F(Staleness, OfBundles) {
  const Descriptor journal = memory_file(k_recording_journal);
  fcntl(journal.get(), F_SETFL, O_APPEND);
  set(k_journal_variable, format("/proc/{}/fd/{}", getpid(), journal.get()));
  set("HIPJIT_BUNDLES", m_folder + "/app.hjb");
  const Compiler from_bundle = with_only(std::make_shared<BundleSource>());
  const auto in_turn = [](const std::string&, size_t count, const auto& work) {
    for (size_t i = 0; i < count; ++i) work(i);
  };

  Bundler all(exact_compiler(), {});
  Recording waiting;
  std::string recorded_headers;
  int hits = 0;
  after_each_edit([&](const Request& request, const std::string& expected) {
    Bundler one(exact_compiler(), {});
    if (recorded_headers != "fails") {
      EXPECT_THAT(replay_requests(waiting, {}, one, {}, in_turn), testing::IsEmpty());
      const std::string bytes = one.bytes();
      for_each_result(Bundle::in_memory(bytes), [&](auto&, const MovableResult& result, Author) {
        EXPECT_EQ(headers_read(result.artifact), recorded_headers) << "built from the recording";
      });
      all.keep_application_code(Bundle::in_memory(bytes));
    }
    write("app.hjb", all.bytes());
    waiting.requests.clear();
    waiting.append(recording_of(read_journal(take_contents(journal.get()))));
    recorded_headers = expected;

    // A request that no longer compiles may be answered: its headers need not be installed.
    const Compilation compilation = from_bundle.compile(request);
    if (expected == "fails") return;
    EXPECT_EQ(headers_read(*compilation.artifact), expected) << describe(compilation.origin);
    hits += compilation.origin == Origin::bundle ? 1 : 0;
  });
  EXPECT_GT(hits, 0);
}

}  // namespace
}  // namespace hipjit::test
