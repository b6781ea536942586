#include <hipjit/operators.hpp>
#include <hipjit/sort.hpp>

#include <algorithm>
#include <random>

#include "cpu/rows.hpp"
#include "peers/host_sort.hpp"
#include "sort_records.hpp"

namespace bench {
namespace {

using Engine = std::mt19937_64;

Record16 random_record(Engine& engine) {
  return {static_cast<std::int32_t>(engine() % k_groups),
          std::uniform_real_distribution<float>()(engine),
          {}};
}

template <class T>
T random_bits(Engine& engine) {
  return static_cast<T>(engine());
}

template <class T>
T normal(Engine& engine) {
  return std::normal_distribution<T>()(engine);
}

std::uint32_t log_uniform(Engine& engine) { return std::uint32_t(engine()) >> engine() % 32; }
std::uint32_t ten_values(Engine& engine) { return engine() % 10 * 0x9e3779b9; }

template <int step>
std::uint32_t counted(Engine&) {
  static std::uint32_t next = 1U << 31;
  return next += step;
}

template <class Less, class T, class Compare>
void add_sort(Row& row, const std::string& name, const char* type, std::size_t count,
              T (*draw)(Engine&), const Compare& compare) {
  row.add({name, type, count, 2 * count * sizeof(T)}, [=](Trial& trial) {
    Engine engine(1);
    // A small input that came again and again would teach the branch predictor its order.
    std::vector<T> inputs(std::max<std::size_t>(count, 1U << 16));
    std::ranges::generate(inputs, [&] { return draw(engine); });
    std::size_t turn = 0;
    const auto load = [&](std::vector<T>& items) {
      const auto first = inputs.begin() + turn++ % (inputs.size() / count) * count;
      items.assign(first, first + count);
    };

    std::vector<T> items;
    const hipjit::Policy policy = hipjit::par.on(hipjit::Device("cpu"));
    const auto sort = [&] { hipjit::sort(policy, items.data(), items.data() + count, compare); };
    trial.time(k_hipjit, wall_clock, sort, [&] { load(items); });
    std::vector<T> expected;
    // Some peers are not stable.
    const auto tie = [](const T& a, const T& b) { return !Less()(a, b) && !Less()(b, a); };
    for (const auto& peer : host_sorts<T, Less>()) {
      trial.time(peer.first, wall_clock, [&] { peer.second(expected); }, [&] { load(expected); });
      --turn;
      load(items);
      sort();
      trial.check(std::ranges::equal(items, expected, tie), "differs from " + peer.first);
    }
  });
}

}  // namespace

void add_sort_rows(Suite& suite) {
  constexpr std::size_t k_large = 1U << 24;
  const hipjit::less<> built_in;
  const auto opaque = hipjit::op("a < b");
  const auto u32 = random_bits<std::uint32_t>;

  Row& sort = suite.row("sort", "Sort of 2^24 items, with and without a comparator");
  add_sort<std::less<>>(sort, "radix u32", "uint32", k_large, u32, built_in);
  add_sort<OpaqueLess>(sort, "comparator u32", "uint32", k_large, u32, opaque);

  Row& other = suite.row("sort-other", "Sorts of other sizes and types", Weight::extra);
  for (const std::size_t count : {1'000, 100'003}) {
    add_sort<std::less<>>(other, "radix u32", "uint32", count, u32, built_in);
    add_sort<OpaqueLess>(other, "comparator u32", "uint32", count, u32, opaque);
  }
  constexpr std::size_t k_odd = 3'000'017;
  add_sort<std::less<>>(other, "radix u64", "uint64", k_odd, random_bits<std::uint64_t>, built_in);
  add_sort<std::less<>>(other, "radix f32 normal", "float32", k_odd, normal<float>, built_in);
  add_sort<std::less<>>(other, "radix f64 normal", "float64", k_odd, normal<double>, built_in);
  add_sort<std::less<>>(other, "radix i16", "int16", k_odd, random_bits<std::int16_t>, built_in);
  const std::pair<std::string, std::uint32_t (*)(Engine&)> distributions[] = {
      {"log-uniform", log_uniform},
      {"10 values", ten_values},
      {"sorted", counted<3>},
      {"reversed", counted<-3>}};
  for (const auto& [name, draw] : distributions) {
    add_sort<std::less<>>(other, "radix u32 " + name, "uint32", k_odd, draw, built_in);
    add_sort<OpaqueLess>(other, "comparator u32 " + name, "uint32", k_odd, draw, opaque);
  }
  add_sort<OpaqueLess>(other, "comparator 16 B", "record", k_odd, random_record,
                       hipjit::op(k_record_comparator));
  add_sort<OpaqueLess>(other, "by 16 B", "record", k_odd, random_record,
                       hipjit::by("a.group", "a.weight"));
}

}  // namespace bench
