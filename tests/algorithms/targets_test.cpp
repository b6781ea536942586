// Compiles the algorithms for the GPU that HIPJIT_ARCH names, and inspects AMD's machine code.
#include "algorithms/support.hpp"
#include "support/elf.hpp"

namespace test {
namespace {

class Target : public testing::Test {
 protected:
  void SetUp() override {
    const char* const named = std::getenv("HIPJIT_ARCH");
    if (!named) GTEST_SKIP() << "HIPJIT_ARCH is not set";
    m_architecture = named;
    try {
      hipjit::transform(policy(), none<int>(), none<int>() + 1, none<int>(), hipjit::negate<>{});
    } catch (const hipjit::Error& error) {
      if (error.kind() != hipjit::ErrorKind::toolchain) throw;
      GTEST_SKIP() << error.what();
    }
  }

  void TearDown() override {
    for (const std::string& object : m_objects) {
      const hipjit::ElfFile file(object);
      for (const auto& symbol : file.symbols()) {
        // The second word of an AMD kernel's descriptor is each thread's scratch memory.
        if (symbol.name.ends_with(".kd")) {
          EXPECT_EQ(file.contents_of(symbol).substr(4, 4), std::string(4, '\0'))
              << symbol.name << " uses scratch memory";
        }
      }
    }
  }

  template <class T>
  static T* none() {
    return nullptr;
  }

  hipjit::Policy policy() { return hipjit::par.compiling_for(m_architecture, &m_objects); }

  /// Looks for global_load_dwordx4, which gfx11 calls global_load_b128, in the latest kernel.
  bool loads_16_bytes() const {
    const bool is_gfx9 = m_architecture.starts_with("gfx9");
    const hipjit::ElfFile file(m_objects.back());
    const std::string_view code =
        std::ranges::find(file.sections(), ".text", &hipjit::ElfFile::Section::name)->contents;
    std::vector<std::uint32_t> words(code.size() / 4);
    std::memcpy(words.data(), code.data(), 4 * words.size());
    return std::ranges::any_of(words, [&](std::uint32_t word) {
      return is_gfx9 ? (word & 0xfdfcc000) == 0xdc5c8000 : word >> 16 == 0xdc5e;
    });
  }

  template <class T, class Op = hipjit::plus<>>
  void inspect(const Op& op = {}) {
    hipjit::reduce(policy(), none<T>(), none<T>() + k_count, T{}, op);
    EXPECT_TRUE(loads_16_bytes()) << "reduce of " << sizeof(T) << " bytes";
    hipjit::inclusive_scan(policy(), none<T>(), none<T>() + k_count, none<T>(), op);
    EXPECT_TRUE(loads_16_bytes()) << "scan of " << sizeof(T) << " bytes";
  }

  static constexpr int k_count = 1 << 24;
  std::string m_architecture;
  std::vector<std::string> m_objects;
};

TEST_F(Target, CompilesEveryAlgorithm) {
  using namespace hipjit;
  float* const first = nullptr;
  float* const last = first + k_count;
  int* const keys = nullptr;
  const Segments uneven = segments(keys, keys + 1000);
  const auto larger =
      op("pick(a, b)")
          .with_code("float pick(float x, float y) { return std::max(x, std::sqrt(y * y)); }");
  hipjit::for_each(policy(), first, last, op("a *= s").with("s", half(2)));
  hipjit::reduce(policy(), first, last, 0.0F, larger);
  hipjit::max_element(policy(), first, last);
  segmented_reduce(policy(), first, last, rows_of(128), first);
  segmented_argmin(policy(), first, last, uneven, keys);
  reduce_by_key(policy(), keys, keys + k_count, first, keys, first);
  hipjit::exclusive_scan(policy(), first, last, first);
  segmented_inclusive_scan(policy(), first, last, rows_of(128), first);
  segmented_exclusive_scan(policy(), first, last, uneven, first);
  inclusive_scan_by_key(policy(), keys, keys + k_count, first, first);
  EXPECT_EQ(m_objects.size(), 13);
}

TEST_F(Target, LoadsWideWithoutSpilling) {
  if (m_architecture != "gfx90a" && m_architecture != "gfx942" && m_architecture != "gfx1100")
    GTEST_SKIP() << "its machine code is not inspected";
  inspect<std::int8_t>();
  inspect<hipjit::half>();
  inspect<float>();
  inspect<Affine>(then());
  inspect<hipjit::array<int, 3>>(hipjit::maximum<>{});
  inspect<hipjit::complex<double>>();
}

}  // namespace
}  // namespace test
