// Shared functors, functions and structs as the operators and items of algorithms.
#include <iostream>
#include <numeric>

#include "shared_code/support.hpp"

// clang-format off
namespace geo {
HIPJIT_SHARED(
  constexpr int k_cells = 16;
  inline int cell(float x) { return int(x * k_cells); }
  inline int cell(int x) { return -x; }
  inline int tripled(int x) { return 3 * x; }

  struct Particle {
    float x;
    int id;
    bool operator<(const Particle& other) const { return cell(x) < cell(other.x); }
    void print() const { std::cout << x; }
    friend std::ostream& operator<<(std::ostream& out, const Particle& p) { return out << p.id; }
  };
  inline bool operator==(const Particle& a, const Particle& b) { return a.id == b.id; }
  inline int mass(const Particle& p) { return p.id + 100; }

  template <class T>
  struct saxpy : hipjit::binary_function<T, T, T> {
    const T s;
    explicit saxpy(T scale) : s(scale) {}
    __host__ __device__ T operator()(T x, T y) const { return s * x + y; }
  };

  class Span {
   public:
    Span(int only) : m_low{only}, m_high{only} {}
    Span(int low, int high) : m_low(low), m_high(high) {}
    int width() const;
    friend Span operator+(Span a, Span b) {
      return {std::min(a.m_low, b.m_low), std::max(a.m_high, b.m_high)};
    }

   private:
    int m_low, m_high;
  };
  inline int Span::width() const { return m_high - m_low; }

  struct Outer {
    struct Base {
      int offset = 5;
    };
    struct Counter : Base {
      int operator()(int x) { return ::geo::tripled(x) + offset; }
    };
  };

  struct Doubling : hipjit::plus<int> {
    int operator()(int a, int b) const { return 2 * (a + b); }
  };

  enum class Level { low, middle, high };
  inline bool operator<(Level a, Level b) { return int(a) > int(b); }

  struct Weights {
    int operator()(int i) const { return k_table[i]; }
    static constexpr int k_table[] = {0, 7, 8, 9};
  };
)
}  // namespace geo

namespace {
HIPJIT_SHARED(
  template <class Input, class Output>
  struct CopyAt {
    Input input;
    Output output;
    int* calls;
    void operator()(int i) const {
      output[i] = hipjit::get<0>(input[i]) + hipjit::get<1>(*(input + i));
      calls[i] += 1;
    }
  };
  struct Halve {
    int operator()(int x) const { return x / 2; }
  };

  /// Takes the item before, itself, and its position.
  struct Smooth {
    template <class Tuple>
    int operator()(const Tuple& t) const {
      return hipjit::get<2>(t) == 0 ? hipjit::get<1>(t) : hipjit::get<0>(t) + hipjit::get<1>(t);
    }
  };
  struct IfValid {
    int operator()(const int& value, int index) const { return index < 3 ? value : -1; }
  };
  struct PositionOf {
    const int* first;
    long operator()(const int& item) const { return &item - first; }
  };
  struct EvensFirst {
    bool operator()(int a, int b) { return a % 2 == b % 2 ? a < b : a % 2 == 0; }
  };
  int larger(int a, int b) { return std::max(a, b); }
  struct Increment {
    void operator()(long long& x) const { ++x; }
  };
)
}  // namespace
// clang-format on

namespace test {
namespace {

using geo::Particle;
using SharedFunctors = OnDevice;

TEST_F(SharedFunctors, KeepTheirState) {
  const device_vector<float> x{1, 2, 3};
  device_vector<float> y{10, 20, 30};
  for (const float s : {2.0F, 3.0F})
    hipjit::transform(x.begin(), x.end(), y.begin(), y.begin(), geo::saxpy<float>(s));
  EXPECT_THAT(y.to_host(), ElementsAre(15, 30, 45));
}

TEST_F(SharedFunctors, MayBeNestedDerivedAndNotConst) {
  EXPECT_THAT(of_one_two_three(geo::Outer::Counter()), ElementsAre(8, 11, 14));
  EXPECT_THAT(of_one_two_three(geo::Weights()), ElementsAre(7, 8, 9));
  device_vector<int> x{1, 2};
  hipjit::transform(x.begin(), x.end(), x.begin(), x.begin(), geo::Doubling());
  EXPECT_THAT(x.to_host(), ElementsAre(4, 8));
}

TEST_F(SharedFunctors, MayBeFunctions) {
  EXPECT_THAT(of_one_two_three(geo::tripled), ElementsAre(3, 6, 9));
  // The overload for float is called, although the items are ints.
  EXPECT_THAT(of_one_two_three(static_cast<int (*)(float)>(geo::cell)), ElementsAre(16, 32, 48));
}

TEST_F(SharedFunctors, StructsHaveTheirOperatorsAndMembers) {
  std::vector<Particle> expected = generated(5000, [id = 0](std::uint64_t bits) mutable {
    return Particle{static_cast<float>(bits % 1000) / 100, id++};
  });
  device_vector<Particle> particles = expected;
  std::stable_sort(expected.begin(), expected.end());
  hipjit::sort(particles.begin(), particles.end());
  EXPECT_TRUE(same_items(particles.to_host(), expected));
  EXPECT_EQ(hipjit::find(particles.begin(), particles.end(), expected[77]) - particles.begin(), 77);
  EXPECT_THAT(on_device<int>(std::vector<Particle>{{1, 2}}, hipjit::op("mass(a) + geo::cell(a.x)")),
              ElementsAre(118));
}

TEST_F(SharedFunctors, CompareAndCombine) {
  device_vector<int> items{3, 8, 1, 2};
  hipjit::sort(items.begin(), items.end(), EvensFirst());
  EXPECT_THAT(items.to_host(), ElementsAre(2, 8, 1, 3));
  hipjit::inclusive_scan(items.begin(), items.end(), items.begin(), larger);
  EXPECT_THAT(items.to_host(), ElementsAre(2, 8, 8, 8));
}

TEST_F(SharedFunctors, AccumulateInClassesWithoutDefaultConstructors) {
  device_vector<int> items(3000);
  hipjit::sequence(items.begin(), items.end(), -7);
  EXPECT_EQ(hipjit::reduce(items.begin(), items.end(), geo::Span(0)).width(), 2999);
}

TEST_F(SharedFunctors, EnumsHaveTheirOwnOrder) {
  using geo::Level;
  device_vector<Level> levels{Level::low, Level::high, Level::middle};
  hipjit::sort(levels.begin(), levels.end());
  EXPECT_THAT(levels.to_host(), ElementsAre(Level::high, Level::middle, Level::low));
  EXPECT_EQ(hipjit::min_element(levels.begin(), levels.end()), levels.begin());
}

TEST_F(SharedFunctors, HoldPointersAndIterators) {
  const device_vector<int> items{10, 20, 30};
  device_vector<int> out(3);
  device_vector<int> calls(3);
  const hipjit::counting_iterator<int> zero(0);
  const auto halves = hipjit::make_transform_iterator(zero + 4, Halve());
  const auto input =
      hipjit::make_zip_iterator(hipjit::make_permutation_iterator(items.begin(), zero), halves);
  const auto output = hipjit::make_reverse_iterator(out.end());
  hipjit::for_each(zero, zero + 3,
                   CopyAt<decltype(input), decltype(output)>{input, output, calls.data().get()});
  EXPECT_THAT(out.to_host(), ElementsAre(33, 22, 12));
  EXPECT_THAT(calls.to_host(), ElementsAre(1, 1, 1));
}

TEST_F(SharedFunctors, GetRealReferences) {
  const device_vector<int> items{1, 2, 4, 8};
  device_vector<int> out(4);
  const auto stencil = hipjit::make_zip_iterator(items.begin() - 1, items.begin(),
                                                 hipjit::counting_iterator<int>(0));
  hipjit::transform(stencil, stencil + 4, out.begin(), Smooth());
  EXPECT_THAT(out.to_host(), ElementsAre(1, 3, 6, 12));

  // Reading the item that the third index names would fault.
  const device_vector<long> indices{2, 0, 1L << 44, 1};
  const device_vector<int> valid{2, 0, 3, 1};
  const auto gathered = hipjit::make_permutation_iterator(items.begin(), indices.begin());
  hipjit::transform(gathered, gathered + 4, valid.begin(), out.begin(), IfValid());
  EXPECT_THAT(out.to_host(), ElementsAre(4, 1, -1, 2));

  hipjit::transform(items.begin(), items.end(), out.begin(), PositionOf{items.data().get()});
  EXPECT_THAT(out.to_host(), ElementsAre(0, 1, 2, 3));
}

TEST_F(SharedFunctors, SeeLongLongAsItself) {
  device_vector<long long> items{1, 2};
  hipjit::for_each(items.begin(), items.end(), Increment());
  EXPECT_THAT(items.to_host(), ElementsAre(2, 3));
}

TEST_F(SharedFunctors, CompileForBothVendors) {
  for (const char* target : {"gfx90a", "sm_90"}) {
    const hipjit::Policy policy = hipjit::par.compiling_for(target);
    const hipjit::device_ptr<int> ints;
    const hipjit::device_ptr<geo::Level> levels;
    const hipjit::device_ptr<Particle> particles;
    const hipjit::counting_iterator<int> zero(0);
    const auto input =
        hipjit::make_zip_iterator(hipjit::make_permutation_iterator(ints, zero),
                                  hipjit::make_transform_iterator(zero, geo::Weights()));
    try {
      hipjit::for_each(policy, zero, zero + 3,
                       CopyAt<decltype(input), hipjit::device_ptr<int>>{input, ints, nullptr});
      hipjit::reduce(policy, ints, ints + 9, geo::Span(0));
      hipjit::min_element(policy, levels, levels + 9);
      hipjit::sort(policy, particles, particles + 9);
    } catch (const hipjit::Error& error) {
      if (error.kind() != hipjit::ErrorKind::toolchain) throw;
      GTEST_SKIP() << error.what();
    }
  }
}

TEST_F(SharedFunctors, CompileToWhatTextDoes) {
  const auto resources = [](const auto& op) {
    std::vector<std::string> objects;
    float* const none = nullptr;
    hipjit::transform(hipjit::par.compiling_for("gfx90a", &objects), none, none + 9999, none, none,
                      op);
    const hipjit::KernelReport kernel = hipjit::inspect(objects.at(0)).kernels.at(0);
    return std::tuple(kernel.vector_registers, kernel.scalar_registers, kernel.scratch_bytes);
  };
  try {
    EXPECT_EQ(resources(geo::saxpy<float>(2)), resources(hipjit::op("s * a + b").with("s", 2.0F)));
  } catch (const hipjit::Error& error) {
    if (error.kind() != hipjit::ErrorKind::toolchain) throw;
    GTEST_SKIP() << error.what();
  }
}

int on_host_alone(int x = 0, int y = 0) { return x + y; }

TEST_F(SharedFunctors, NameWhatIsNotSharedUnderNvrtc) {
  int* const none = nullptr;
  const auto compile = [&](const auto& op) {
    hipjit::transform(hipjit::par.compiling_for("sm_90"), none, none + 1, none, op);
  };
  try {
    compile(hipjit::negate<>{});
  } catch (const hipjit::Error& error) {
    if (error.kind() != hipjit::ErrorKind::toolchain) throw;
    GTEST_SKIP() << error.what();
  }
  const auto expect_named = [&](const auto& op) {
    EXPECT_THAT(error_from(hipjit::ErrorKind::compilation, [&] { compile(op); }),
                AllOf(HasSubstr("'on_host_alone'"), HasSubstr("HIPJIT_SHARED")));
  };
  expect_named(HIPJIT_LAMBDA((int x) { return x + on_host_alone(); }));
  expect_named(HIPJIT_LAMBDA((int x) { return on_host_alone(x); }));
  expect_named(HIPJIT_LAMBDA((int x) { return on_host_alone(x, 1); }));
}

}  // namespace
}  // namespace test
