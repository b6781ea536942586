#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "cache/disk_store.hpp"
#include "cache/memory_store.hpp"
#include "compile/support.hpp"
#include "support/os/environment.hpp"
#include "support/serialize.hpp"

namespace hipjit::test {
namespace {

Digest key(int number) { return digest_of(encode(number)); }
std::shared_ptr<const Entry> entry(size_t size) {
  return std::make_shared<const Entry>(Entry{{}, std::string(size, 'x')});
}

TEST(MemoryStore, DropsTheLeastRecentlyUsed) {
  MemoryStore store(3500);
  for (const int number : {1, 2}) store.put(key(number), entry(1000));
  store.get(key(1));
  store.put(key(3), entry(1000));
  store.put(key(4), entry(9000));
  EXPECT_TRUE(store.get(key(1)) && store.get(key(3)));
  EXPECT_FALSE(store.get(key(2)) || store.get(key(4)));
}

TEST(Entry, AnyDamageIsAMiss) {
  const std::string sealed =
      seal(key(1), {{{"/a.h", Dependency::Kind::contents, key(7), Stamp{1, 2, 3, 4}}}, "code"});
  EXPECT_EQ(unseal(key(1), sealed).value().value, "code");
  EXPECT_FALSE(unseal(key(2), sealed));
  for (size_t at = 0; at < sealed.size(); ++at) {
    std::string flipped = sealed;
    flipped[at] ^= 4;
    EXPECT_FALSE(unseal(key(1), flipped) || unseal(key(1), sealed.substr(0, at))) << at;
  }
}

TEST(Entry, TheStoredSampleOpens) {
  const auto sample = unseal(key(1), read_file(HIPJIT_SAMPLES "/cache-entry-v1"));
  ASSERT_TRUE(sample) << "changing the format needs a new version";
  EXPECT_EQ(sample->value, "code");
  EXPECT_EQ(sample->dependencies.at(0).stamp, (Stamp{1, 2, 3, 4}));
}

TEST(DiskStore, StaysWithinItsLimitAndKeepsWhatIsUsed) {
  const ScratchFolder folder;
  DiskStore store({.folder = folder / "cache", .size_limit = 100 << 10});
  for (int number = 0; number < 200; ++number) {
    store.put(key(number), entry(6000));
    // Age everything, so that each hit counts as a use.
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder.path())) {
      last_write_time(file, last_write_time(file) - std::chrono::hours(1));
    }
    ASSERT_TRUE(store.get(key(0))) << number;
    ASSERT_LE(store.usage().bytes, 100 << 10);
  }
  EXPECT_TRUE(store.get(key(199)));
  EXPECT_EQ(store.trim(0).entries, 0);
  EXPECT_FALSE(store.get(key(0)));
}

TEST(DiskStore, TouchesNothingThatIsNotItsOwn) {
  const ScratchFolder folder;
  const Strings others = {folder.write("notes.txt", "mine"),
                          folder.write("v1/data/results", "mine"),
                          folder.write("v1/ab/thesis.tex", "mine")};
  DiskStore store({.folder = folder.path()});
  store.put(key(1), entry(10));
  EXPECT_EQ(store.usage().entries, 1);
  store.trim(0);
  for (const std::string& path : others) EXPECT_TRUE(is_file(path)) << path;
}

TEST(DiskStore, IsPrivateUnlessTheUserSharesIt) {
  const ScratchFolder folder;
  CacheSettings settings{.folder = folder / "new/cache"};
  DiskStore(settings).put(key(1), entry(10));
  EXPECT_EQ(std::filesystem::status(settings.folder).permissions(),
            std::filesystem::perms::owner_all);

  chmod(settings.folder.c_str(), 0777);
  EXPECT_THAT(DiskStore(settings).problem(), HasSubstr("HIPJIT_CACHE_SHARED"));
  EXPECT_FALSE(DiskStore(settings).get(key(1)));
  settings.shared = true;
  EXPECT_TRUE(DiskStore(settings).get(key(1)));
}

TEST(CacheSettings, WrongValuesAreNamed) {
  EXPECT_EQ(parse_quantity("500M", ""), 500 << 20);
  EXPECT_EQ(parse_quantity("2GiB", ""), std::uint64_t{2} << 30);
  for (const char* value : {"lots", "-1", "0", "1.5G", "99999999999T"}) {
    const ScopedVariable size("HIPJIT_CACHE_SIZE", value);
    EXPECT_THAT(error_from([] { CacheSettings::from(Settings::capture()); }),
                HasSubstr(format("HIPJIT_CACHE_SIZE is '{}'", value)));
  }
}

}  // namespace
}  // namespace hipjit::test
