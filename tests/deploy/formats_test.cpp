// The samples were written by the release that introduced each format. Never write them again:
// add one for a new version.
#include <unistd.h>
#include <hipjit/module.hpp>

#include <filesystem>

#include "code_object/elf.hpp"
#include "compile/embedded.hpp"
#include "deploy/bundles/bundle_keys.hpp"
#include "deploy/file_format.hpp"
#include "deploy/recordings/recording.hpp"
#include "deploy/redis/redis_entry.hpp"
#include "deploy/sandbox.hpp"
#include "runtime/embedded.hpp"
#include "support/serialize.hpp"

namespace hipjit::test {
namespace {

std::string sample_path(const std::string& name) { return k_tests_folder + "/samples/" + name; }
std::string sample(const std::string& name) { return read_file(sample_path(name)); }

std::vector<MovableResult> entries_of(std::string_view bytes) {
  const Bundle bundle = Bundle::in_memory(bytes);
  EXPECT_EQ(bundle.info().made_by, "0.1.0");
  std::vector<MovableResult> all;
  bundle.for_each([&](const Digest& key, const std::string& value) {
    EXPECT_EQ(bundle.find(key), value);
    for (const MovableResult& entry : decode<std::vector<MovableResult>>(value))
      all.push_back(entry);
  });
  return all;
}

/// Every truncation, and a flipped bit in every byte, must be refused.
void expect_damage_is_noticed(const std::string& whole,
                              const std::function<void(std::string_view)>& read) {
  for (size_t i = 0; i < whole.size(); ++i) {
    EXPECT_THROW(read(whole.substr(0, i)), Error) << "cut at " << i;
    std::string flipped = whole;
    flipped[i] ^= static_cast<char>(1 << i % 8);
    EXPECT_THROW(read(flipped), Error) << "flipped at " << i;
  }
}

class Recordings : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Formats, Recordings, testing::Values("version-1.hjr", "version-2.hjr"));

TEST_P(Recordings, Open) {
  const Recording recording = read_recording(sample(GetParam()));
  ASSERT_EQ(recording.requests.size(), 1);
  const Request& request = recording.requests[0].request;
  EXPECT_EQ(request.name, "scale.hip");
  EXPECT_EQ(request.options, (Strings{"-Iinclude", "-DOFFSET=1"}));
  EXPECT_EQ(request.name_expressions, Strings{"scale<int>"});
  EXPECT_EQ(recording.headers, Strings{"#define FACTOR 3\n"});
  expect_damage_is_noticed(sample(GetParam()), read_recording);
}

TEST(Formats, RefusesARecordingWithTrailingBytes) {
  for (const std::uint16_t version : {1, 2}) {
    const FileFormat file_format{"recording", version};
    const std::string body(file_format.unseal(sample(format("version-{}.hjr", version))));
    EXPECT_THAT([&] { read_recording(file_format.seal(body + 'x')); },
                testing::ThrowsMessage<Error>(HasSubstr("trailing bytes")));
  }
}

TEST(Formats, OpensABundleOfVersion1) {
  const std::vector<MovableResult> entries = entries_of(sample("version-1.hjb"));
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].target, "gfx90a");
  EXPECT_NE(ElfFile(entries[0].artifact.code).find_symbol(entries[0].artifact.lowered_names.at(0)),
            nullptr);
  expect_damage_is_noticed(sample("version-1.hjb"), entries_of);
}

TEST(Formats, OpensEmbeddedKernelsOfVersion1) {
  const std::string whole = sample("version-1.kernels");
  const Program program = unpack_program(whole, "gfx90a:xnack-");
  EXPECT_EQ(program.exports.at(0).name, "scale<int>");
  EXPECT_THROW(unpack_program(whole, "gfx908"), Error);
  // The padding between the entries is not read.
  for (size_t i = 0; i < whole.size(); i += 7) {
    EXPECT_THROW(unpack_program(whole.substr(0, i), "gfx90a"), Error);
    std::string flipped = whole;
    flipped[i] ^= 4;
    try {
      EXPECT_EQ(unpack_program(flipped, "gfx90a").artifact->code, program.artifact->code);
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), ErrorKind::invalid_argument);
    }
  }
}

class FormatsInUse : public Sandbox {};

TEST_F(FormatsInUse, BuildsARecordingOfVersion1) {
  succeed({k_hipjit, "bundle", sample_path("version-1.hjr"), "-o", "app.hjb"});
  write("scale.hip", read_recording(sample("version-1.hjr")).requests.at(0).request.source);
  EXPECT_THAT(succeed({k_rtc_application, "scale.hip", "name=scale<int>", "-Iinclude", "-DOFFSET=1",
                       k_gfx90a},
                      k_bare_machine + Strings{"HIPJIT_BUNDLES=app.hjb"}),
              testing::EndsWith("_Z5scaleIiEvPT_"));
}

TEST_F(FormatsInUse, ServesAnApplicationFromABundleOfAnotherRelease) {
  ASSERT_NE(Bundle::in_memory(sample("version-1.hjb")).info().kernels, embedded_headers().digest);
  write("scale.hip", read_recording(sample("version-1.hjr")).requests.at(0).request.source);
  EXPECT_THAT(succeed({k_rtc_application, "scale.hip", "name=scale<int>", "-Iinclude", "-DOFFSET=1",
                       k_gfx90a},
                      k_bare_machine + Strings{"HIPJIT_BUNDLES=" + sample_path("version-1.hjb")}),
              testing::EndsWith("_Z5scaleIiEvPT_"));
}

// This fails if kernels/platform/cpu/abi.hpp changes its meaning, which needs a new version.
TEST_F(FormatsInUse, RunsCpuCodeFromABundleOfVersion1) {
  setenv("HIPJIT_BUNDLES", sample_path("version-1-cpu.hjb").c_str(), 1);
  const Module module = compile(sample("block_sum.hip"), {}, {Device("cpu")});
  unsetenv("HIPJIT_BUNDLES");
  EXPECT_TRUE(
      module.code().starts_with(entries_of(sample("version-1-cpu.hjb")).at(0).artifact.code));
  std::vector<int> values(64, 3);
  module.kernel("block_sum").launch_with({1, 64, 2 * sizeof(int)}, values.data());
  EXPECT_THAT(values, testing::Each(64 * 3));
}

TEST_F(FormatsInUse, AnOpenBundleSurvivesReplacementAndTheLossOfItsDescriptor) {
  const Digest key = digest_of("key");
  const std::string path = m_folder + "/open.hjb";
  for (const char* value : {"old", "new"}) {
    write(path, write_bundle({}, {{key, value}}));
    EXPECT_EQ(Bundle::open(path).find(key), value);
  }
  const Descriptor other = memory_file("other", "the host's");
  Descriptor reused;
  for (const std::string& number : files_in("/proc/self/fd")) {
    std::error_code ignored;
    if (std::filesystem::read_symlink("/proc/self/fd/" + number, ignored) == path)
      reused = Descriptor(dup2(other.get(), std::stoi(number)));
  }
  EXPECT_EQ(Bundle::open(path).find(key), "new");
  EXPECT_EQ(read_file(reused.path()), "the host's");
}

TEST(Formats, ABundleFindsEachOfManyKeys) {
  std::map<Digest, std::string> values;
  for (int i = 0; i < 10'000; ++i) values[digest_of(std::to_string(i))] = std::to_string(i);
  const std::string bytes = write_bundle({}, values);
  const Bundle bundle = Bundle::in_memory(bytes);
  for (const auto& [key, value] : values) ASSERT_EQ(bundle.find(key), value);
  EXPECT_EQ(bundle.find(digest_of("other")), std::nullopt);
}

TEST(Formats, HmacMatchesRfc4231) {
  EXPECT_EQ(to_hex(hmac("Jefe", "what do ya want for nothing?")),
            "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
  EXPECT_EQ(to_hex(hmac(std::string(131, '\xaa'),
                        "Test Using Larger Than Block-Size Key - Hash Key First")),
            "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54");
}

TEST(Formats, ParsesRedisUrls) {
  const auto parts = [](const char* url) {
    const RedisAddress at = parse_redis_url(url);
    return format("{} {} {} {} {}", at.host, at.port, at.user, at.password, at.database);
  };
  EXPECT_EQ(parts("redis://cache"), "cache 6379   ");
  EXPECT_EQ(parts("valkey://me:p%40ss/w@rd@[::1]:7000/2"), "::1 7000 me p@ss/w@rd 2");
  EXPECT_EQ(parts("redis+unix://:pw@/run/r.sock"), "/run/r.sock 0  pw ");
  for (const char* url : {"secret", "rediss://:secret@h", "redis://:secret@h:x", "redis://:secret@",
                          "redis://h/secret", "http://secret", "redis://h?password=secret"}) {
    EXPECT_THAT([&] { parse_redis_url(url); },
                testing::ThrowsMessage<Error>(
                    testing::AllOf(HasSubstr("HIPJIT_REMOTE"), Not(HasSubstr("secret")))));
  }
}

}  // namespace
}  // namespace hipjit::test
