#include <hipjit/reduce.hpp>
#include <hipjit/scan.hpp>

#include <algorithm>
#include <random>

#include "cpu/rows.hpp"
#include "peers/host_reduce.hpp"

namespace bench {
namespace {

template <class T>
void add_case(Row& row, bool scans, const std::string& type, std::size_t count) {
  row.add({(scans ? "scan " : "reduce ") + type, type, count, (scans ? 2 : 1) * count * sizeof(T)},
          [=](Trial& trial) {
            // Float sums of -1, 0 and 1 are exact in any order.
            std::vector<T> in(count);
            std::ranges::generate(in, [engine = std::minstd_rand(1)]() mutable {
              return static_cast<T>(static_cast<int>(engine() % 3) - 1);
            });
            std::vector<T> out(scans ? count : 1);
            const hipjit::Policy policy = hipjit::par.on(hipjit::Device("cpu"));
            trial.time(k_hipjit, wall_clock, [&] {
              if (scans) hipjit::inclusive_scan(policy, in.data(), in.data() + count, out.data());
              if (!scans) out[0] = hipjit::reduce(policy, in.data(), in.data() + count);
            });
            for (const auto& peer : scans ? host_scans<T>() : host_sums<T>()) {
              std::vector<T> expected(out.size());
              trial.time(peer.first, wall_clock, [&] { peer.second(in, expected.data()); });
              trial.check(out == expected, "differs from " + peer.first);
            }
          });
}

void add_cases(Row& row, std::size_t count) {
  for (const bool scans : {false, true}) {
    add_case<unsigned>(row, scans, "uint32", count);
    add_case<float>(row, scans, "float32", count);
  }
}

}  // namespace

void add_reduce_rows(Suite& suite) {
  add_cases(suite.row("reduce-scan", "Reduce and scan of 2^24 items"), 1U << 24);
  Row& other = suite.row("reduce-other", "Reduce and scan of other sizes", Weight::extra);
  for (const std::size_t count : {1'000, 100'003, 3'000'017}) add_cases(other, count);
}

}  // namespace bench
