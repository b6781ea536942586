// hipjit beside a current CUB, on inputs modelled on applications' own. hipjit is told nothing
// about the keys, and CUB is told their range of bits.
//
// HIPJIT_BENCH_VARIANTS may list tunings, separated by semicolons. Each is timed and checked too.

#include <fmt/core.h>
#include <hipjit/numeric.hpp>
#include <hipjit/search.hpp>
#include <hipjit/sort.hpp>

#include <boost/tokenizer.hpp>

#include "applications/cub.hpp"
#include "applications/inputs.hpp"
#include "gpu/rows.hpp"

namespace bench {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;
using Sizes = std::initializer_list<size_t>;

/// Times hipjit's call under each tuning, and checks what it left.
void time_hipjit(Trial& trial, const std::function<void(const hipjit::Policy&)>& call,
                 const Action& prepare, const std::function<bool()>& is_right) {
  const auto time = [&](const std::string& name, const hipjit::Policy& tuned) {
    trial.time(name, device_clock, [&] { call(tuned); }, prepare);
    trial.check(is_right(), name + " differs from CUB");
  };
  time(k_hipjit, policy());
  const char* const listed = std::getenv("HIPJIT_BENCH_VARIANTS");
  const std::string variants = listed ? listed : "";
  int number = 0;
  for (const std::string& tuning : boost::tokenizer(variants, boost::char_separator(";")))
    time(fmt::format("{}-{}", k_hipjit, ++number), policy().tuned(tuning));
}

template <class Value, class Key>
void time_sort(Trial& trial, const Buffer<Key>& keys, int bits) {
  using Pairs = Columns<Key, Value>;
  const Pairs input = {keys, filled<Value>(keys.size(), {Distribution::ascending})};
  const auto restoring = [&](const Pairs& copy) {
    return [&] {
      copy.values.copy_from(input.values);
      copy.keys.copy_from(input.keys);
    };
  };
  const Pairs own = Pairs::blank(keys.size());
  const Pairs first = Pairs::blank(keys.size());
  const Pairs second = Pairs::blank(keys.size());
  const Pairs* expected = nullptr;
  trial.time("CUB", device_clock, cub_sort(first, second, bits, &expected), restoring(first));
  time_hipjit(
      trial,
      [&](const hipjit::Policy& tuned) {
        hipjit::sort_by_key(tuned, own.keys.data(), own.keys.end(), own.values.data());
      },
      restoring(own),
      [&] { return own.keys.same_as(expected->keys) && own.values.same_as(expected->values); });
}

template <class Key>
void add_sorts(Row& row, const char* name, Ids kind, int bits, Sizes sizes) {
  for (const size_t count : sizes) {
    row.add({fmt::format("{}, {} bits", name, bits), "pairs", count, 2 * count * (sizeof(Key) + 4)},
            [=](Trial& trial) { time_sort<uint32_t>(trial, ids<Key>(kind, count, bits), bits); });
  }
}

template <class Key, class Bits>
void time_top_k(Trial& trial, const Buffer<float>& floats, const Buffer<Bits>& keys, int rows,
                size_t k) {
  const size_t length = keys.size() / rows;
  const auto sorted = Columns<float, std::int32_t>::blank(keys.size());
  cub_sort_rows({floats, filled<std::int32_t>(keys.size(), {Distribution::ascending, length})},
                sorted, rows);
  const auto expected = Columns<Bits, std::int32_t>::blank(rows * k);
  trial.time("CUB", device_clock, cub_top_k(keys, rows, expected, RowSort::segmented));
  if (rows > 1)
    trial.time("CUB radix", device_clock, cub_top_k(keys, rows, expected, RowSort::radix));

  const auto own = Columns<Bits, std::int32_t>::blank(rows * k);
  const auto* const first = reinterpret_cast<const Key*>(keys.data());
  time_hipjit(
      trial,
      [&](const hipjit::Policy& tuned) {
        hipjit::segmented_top_k(tuned, first, first + keys.size(), hipjit::rows_of(length), k,
                                reinterpret_cast<Key*>(own.keys.data()), own.values.data());
      },
      [&] { fill(own.values.data(), rows * k, {}); },
      [&] {
        return own.keys.same_as(expected.keys) &&
               same_rows(own.values.data(), 4 * k, sorted.values.data(), 4 * length, 4 * k, rows);
      });
}

enum class Precision { float32, bfloat16 };

void add_top_k(Row& row, Scores kind, Precision precision, int rows, size_t length, Sizes ks) {
  const bool is_narrow = precision == Precision::bfloat16;
  const size_t count = rows * length;
  for (const size_t k : ks) {
    const std::string name = fmt::format("top {} of {} x {} {}", k, rows, length,
                                         kind == Scores::logits ? "logits" : "activations");
    row.add({name, is_narrow ? "bfloat16" : "float32", count, count * (is_narrow ? 2 : 4)},
            [=](Trial& trial) {
              const Buffer<float> floats = scores(kind, count, is_narrow);
              if (!is_narrow) return time_top_k<float>(trial, floats, floats, rows, k);
              time_top_k<hipjit::bfloat16>(trial, floats, bfloat16_bits(floats), rows, k);
            });
  }
}

void add_histogram(Row& row, size_t count, int bits) {
  row.add({fmt::format("Zipf ids in 2^{} bins", bits), "uint32", count, 4 * count},
          [=](Trial& trial) {
            const auto numbers = ids<uint32_t>(Ids::zipf, count, bits);
            const Buffer<uint32_t> expected(size_t{1} << bits);
            const Buffer<uint32_t> own(expected.size());
            trial.time("CUB", device_clock, cub_histogram(numbers, expected));
            time_hipjit(
                trial,
                [&](const hipjit::Policy& tuned) {
                  hipjit::histogram(tuned, numbers.data(), numbers.end(), own.data(), own.end());
                },
                [&] { fill(own.data(), own.size(), {}); }, [&] { return own.same_as(expected); });
          });
}

void add_search(Row& row, Ids kind, size_t count, size_t length) {
  const bool is_sorted = kind == Ids::rising;
  row.add({fmt::format("{} values in {}", is_sorted ? "sorted" : "Zipf", length), "uint32", count,
           8 * count},
          [=](Trial& trial) {
            const auto sorted = ids<uint32_t>(Ids::rising, length, 30);
            const auto values = ids<uint32_t>(kind, count, 30);
            const Buffer<uint32_t> expected(count);
            const Buffer<uint32_t> own(count);
            trial.time("CUB", device_clock, cub_lower_bounds(sorted, values, expected, false));
            if (is_sorted)
              trial.time("CUB merge", device_clock,
                         cub_lower_bounds(sorted, values, expected, true));
            time_hipjit(
                trial,
                [&](const hipjit::Policy& tuned) {
                  hipjit::lower_bound(tuned, sorted.data(), sorted.end(), values.data(),
                                      values.end(), own.data());
                },
                [&] { fill(own.data(), count, {}); }, [&] { return own.same_as(expected); });
          });
}

void describe(Suite& suite) {
  suite.platform = device_properties();
  suite.name = "hipjit on applications' data, on " + suite.platform["device"];
  suite.copy_bandwidth = copy_bandwidth();

  Row& narrow = suite.row("pairs32", "Pairs with 32-bit keys");
  add_sorts<uint32_t>(narrow, "Morton codes", Ids::morton, 30,
                      {20'011, 200'003, 2'000'003, 6'000'011, 20'000'003});
  add_sorts<uint32_t>(narrow, "Zipf ids", Ids::zipf, 17, {100'003, 1'000'003, 16'000'057});
  add_sorts<uint32_t>(narrow, "experts", Ids::zipf, 8, {65'537, 1'000'003, 8'000'009});
  add_sorts<uint32_t>(narrow, "nearly sorted cells", Ids::cells, 18, {500'009});
  add_sorts<uint32_t>(narrow, "nearly sorted cells", Ids::cells, 21, {8'000'009});
  for (const size_t count : {1'000'003, 5'000'011, 30'000'001}) {
    narrow.add({"skewed floats, 64-bit indices", "pairs", count, 24 * count}, [=](Trial& trial) {
      time_sort<uint64_t>(trial, scores(Scores::skewed, count), 32);
    });
  }

  Row& wide = suite.row("pairs64", "Pairs with 64-bit keys");
  add_sorts<uint64_t>(wide, "tile and depth", Ids::tile_depth, 45,
                      {300'007, 2'000'003, 20'000'003});
  add_sorts<uint64_t>(wide, "graph edges", Ids::edges, 54, {3'000'017, 50'000'017});
  add_sorts<uint64_t>(wide, "Morton codes", Ids::morton, 63, {2'000'003, 20'000'003});
  add_sorts<uint64_t>(wide, "timestamps", Ids::timestamps, 46, {2'000'003, 20'000'003});
  add_sorts<uint64_t>(wide, "Zipf ids", Ids::zipf, 17, {1'000'003, 16'000'057});

  Row& one = suite.row("top-k", "Top-k of one range");
  for (const size_t length : {1'000'003, 10'000'019, 100'000'007})
    add_top_k(one, Scores::logits, Precision::float32, 1, length, {10, 100, 2048});
  add_top_k(one, Scores::logits, Precision::bfloat16, 1, 30'000'001, {4096});
  add_top_k(one, Scores::activations, Precision::float32, 1, 1'000'003, {2048});

  Row& rows = suite.row("top-k-rows", "Top-k of rows");
  for (const Precision precision : {Precision::float32, Precision::bfloat16}) {
    add_top_k(rows, Scores::logits, precision, 8, 128'256, {50});
    add_top_k(rows, Scores::logits, precision, 64, 151'936, {50, 1024});
    add_top_k(rows, Scores::logits, precision, 1024, 50'257, {50, 2048});
    add_top_k(rows, Scores::logits, precision, 4096, 10'007, {100});
  }
  add_top_k(rows, Scores::activations, Precision::float32, 1024, 32'768, {64});

  Row& counts = suite.row("histogram", "Histograms");
  for (const int bits : {8, 13, 17, 20}) add_histogram(counts, 60'000'011, bits);

  Row& searches = suite.row("search", "lower_bound of many values");
  add_search(searches, Ids::rising, 60'000'011, 60'000'011);
  add_search(searches, Ids::rising, 60'000'011, 1'000'003);
  add_search(searches, Ids::rising, 1'000'003, 10'000'019);
  add_search(searches, Ids::zipf, 10'000'019, 1'000'003);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::run_suite(argc, argv, bench::describe); }
