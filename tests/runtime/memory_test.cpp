#include <list>

#include "runtime/devices.hpp"
#include "runtime/support.hpp"

namespace hipjit {
namespace {

using test::error_of;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Memory : public testing::TestWithParam<std::string> {
 protected:
  static Device device() { return Device(GetParam()); }
};
INSTANTIATE_TEST_SUITE_P(, Memory, testing::ValuesIn(test::device_ids()), test::identifier_for);

TEST_P(Memory, VectorsBehaveAsTheStandardOnes) {
  device_vector<int> values({1, 2, 3}, device());
  values.push_back(4);
  values.resize(6, 9);
  values[0] = values[1];
  values.back() += 1;
  EXPECT_THAT(values.to_host(), ElementsAre(2, 2, 3, 4, 9, 10));
  values.erase(values.begin() + 1, values.begin() + 3);
  values.insert(values.begin() + 1, values.end() - 2, values.end());
  EXPECT_THAT(values.to_host(), ElementsAre(2, 9, 10, 4, 9, 10));

  const device_vector<int> copy = values;
  values.assign(values.begin() + 1, values.begin() + 4);
  values.shrink_to_fit();
  EXPECT_THAT(values.to_host(), ElementsAre(9, 10, 4));
  EXPECT_EQ(values.capacity(), 3U);
  EXPECT_EQ(copy.size(), 6U);
  EXPECT_EQ(copy.device(), device());
  error_of(ErrorKind::invalid_argument, [&] { values[3] = 0; });
}

TEST_P(Memory, VectorsConvertTheirSource) {
  const std::list<int> list{1, 0, 2};
  const device_vector<short> shorts(list.begin(), list.end(), device());
  EXPECT_THAT(device_vector<double>(shorts.begin(), shorts.end(), Device("cpu")).to_host(),
              ElementsAre(1, 0, 2));
  EXPECT_THAT(device_vector<short>(shorts.begin(), shorts.end(), Device("cpu")).to_host(),
              ElementsAre(1, 0, 2));
  EXPECT_THAT(device_vector<bool>(std::vector<bool>{true, false}, device()).to_host(),
              ElementsAre(true, false));
}

TEST_P(Memory, FillsWithAnyPattern) {
  using Odd = std::array<char, 3>;
  for (const std::size_t count : {0, 1, 21846, 300'001}) {
    const std::vector<Odd> result = device_vector<Odd>(count, Odd{1, 2, 3}, device()).to_host();
    EXPECT_EQ(std::size_t(std::ranges::count(result, Odd{1, 2, 3})), count);
  }
}

TEST_P(Memory, APointerLeadsToItsDevice) {
  device_vector<int> values(100, device());
  const int on_host = 0;
  EXPECT_EQ(Device::owning(values.data().get() + 99), device());
  EXPECT_EQ(device_pointer_cast(raw_pointer_cast(values.data())).device(), device());
  EXPECT_EQ(owner_of(&on_host), nullptr);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(values.data().get()) % 256, 0U);
}

TEST_P(Memory, RunningOutLosesNothing) {
  device_vector<char> values(3, 'x', device());
  const std::size_t too_much = device().properties().total_memory + 1;
  EXPECT_THAT(error_of(ErrorKind::out_of_memory, [&] { values.resize(too_much); }),
              HasSubstr(std::to_string(too_much)));
  error_of(ErrorKind::out_of_memory, [] { device_vector<double>(SIZE_MAX / 4, device()); });
  EXPECT_THAT(values.to_host(), ElementsAre('x', 'x', 'x'));
}

TEST_P(Memory, ScratchIsReusedButNeverShared) {
  Backend& backend = device().backend();
  const Stream stream(device());
  const std::byte* first = Scratch(backend, stream.native(), 1 << 20).data();
  const Scratch again(backend, stream.native(), 900'000);
  EXPECT_EQ(again.data(), first);
  EXPECT_NE(Scratch(backend, stream.native(), 900'000).data(), first);
  EXPECT_EQ(Scratch(backend, stream.native(), 0).data(), nullptr);
}

TEST_P(Memory, ZeroedScratchIsNotTrustedAfterAnError) {
  Backend& backend = device().backend();
  error_of(ErrorKind::device, [&] {
    const Scratch counters(backend, nullptr, 16, ScratchKind::zeroed);
    backend.memset(counters.data(), 1, 16, nullptr);
    throw Error(ErrorKind::device, "half way");
  });
  const Scratch counters(backend, nullptr, 16, ScratchKind::zeroed);
  const Scratch result(backend, nullptr, 16, ScratchKind::mapped);
  device().copy(result.data(), counters.data(), 16);
  EXPECT_THAT(std::vector(result.data(), result.data() + 16), Each(std::byte{0}));
  EXPECT_EQ(owner_of(result.data()) == nullptr, device().is_gpu() || device().id() == "cpu");
}

TEST(Devices, AWrongNameIsAnError) {
  EXPECT_THAT(error_of(ErrorKind::invalid_argument, [] { Device("cpu:wave16"); }),
              HasSubstr("cpu:wave64"));
  EXPECT_THROW(Device("nvidia:99"), Error);
  EXPECT_EQ(Device::all().back().properties().wave_size, 64U);
}

}  // namespace
}  // namespace hipjit
