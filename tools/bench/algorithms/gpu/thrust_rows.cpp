// Every algorithm that hipjit shares with Thrust, as plain calls that wait, by wall clock.

#include "gpu/rows.hpp"
#include "stream_row.hpp"

namespace bench {
namespace {

constexpr std::int64_t k_small = 1 << 12;
constexpr std::int64_t k_large = 1 << 26;

struct Contender {
  std::string name;
  SurfaceCall call;
};

/// `count` items are used of each array of `capacity`.
class Arrays {
 public:
  Arrays(std::int64_t count, std::int64_t capacity) {
    for (int*& array : m_all) array = m_memory.emplace_back(capacity).data();
    m_data = {count, m_all[0], m_all[1], m_all[2], m_all[3], m_all[4], m_all[5], m_all[6]};
    fill(m_data.random, count, {Distribution::below, 1000, 1});
    fill(m_data.other, count, {Distribution::below, 1000, 2});
    fill(m_data.sorted, count, {Distribution::below, std::uint64_t(count / 4), 3});
    fill(m_data.work, count, {Distribution::uniform});
    hipjit::sort(policy(), m_data.sorted, m_data.sorted + count);
    hipjit::argsort(policy(), m_data.work, m_data.work + count, m_data.shuffled);
  }

  /// Times the call, and returns a digest of all that it has computed.
  std::uint64_t measure(Trial& trial, const Contender& contender) const {
    const SurfaceCall& call = contender.call;
    const auto prepare = [&] {
      const int* const start = call.start == Start::sorted     ? m_data.sorted
                               : call.start == Start::shuffled ? m_data.shuffled
                                                               : m_data.random;
      copy_bytes(m_data.work, start, 4 * m_data.count);
      copy_bytes(m_data.out, m_data.other, 4 * m_data.count);
      copy_bytes(m_data.second_out, m_data.other, 4 * m_data.count);
      synchronize();
    };
    // What hipjit keeps for reuse would make Thrust's cudaMalloc cheaper than it is by itself.
    hipjit::Device("nvidia:0").release_scratch();
    prepare();
    std::int64_t returned = 0;
    trial.time(
        contender.name, wall_clock, [&] { returned = call.run(m_data); },
        call.start == Start::unused ? Action() : prepare);

    auto digest = static_cast<std::uint64_t>(returned);
    const auto places = hipjit::make_counting_iterator<std::uint64_t>(1);
    for (const int* array : {m_data.work, m_data.out, m_data.second_out}) {
      digest = hipjit::inner_product(
          array, array + (call.shrinks ? returned : m_data.count), places, 3 * digest,
          hipjit::plus<>{},
          hipjit::op("auto x = (a + (b << 32)) * 0x9e3779b97f4a7c15; return x ^ x >> 29;"));
    }
    return digest;
  }

 private:
  std::vector<Buffer<int>> m_memory;
  std::array<int*, 7> m_all{};
  SurfaceData m_data{};
};

hipjit::Policy waiting_policy() {
  hipjit::Policy waiting = policy();
  waiting.waits = true;
  return waiting;
}

std::vector<SurfaceCall> hipjit_surface() {
  const auto at = pointers_on(hipjit::Device("nvidia:0"));
  std::vector<SurfaceCall> calls = surface_calls(waiting_policy(), at, hipjit::op("7"));
  calls.push_back({"histogram", 4, [at, policy = waiting_policy()](const SurfaceData& d) {
                     hipjit::histogram_even(policy, at(d.random), at(d.random + d.count), at(d.out),
                                            at(d.out + 250), 0, 1000);
                     return std::int64_t{0};
                   }});
  return calls;
}

void add_surface_cases(Row& row, std::int64_t count, std::int64_t capacity) {
  static const std::vector<SurfaceCall> own = hipjit_surface();
  static const std::vector<SurfaceCall> plain = thrust_surface(false);
  static const std::vector<SurfaceCall> caching = thrust_surface(true);
  for (std::size_t i = 0; i < own.size(); ++i) {
    std::vector<Contender> peers{{"Thrust", plain[i]}};
    if (count == k_large) peers.push_back({"Thrust, caching", caching[i]});
    row.add(
        {own[i].name, "int32", std::uint64_t(count), std::uint64_t(own[i].bytes_per_item * count)},
        [=](Trial& trial) {
          const Arrays arrays(count, capacity);
          const std::uint64_t digest = arrays.measure(trial, {k_hipjit, own[i]});
          for (const Contender& peer : peers)
            trial.check(arrays.measure(trial, peer) == digest, "differs from " + peer.name);
        });
  }
}

}  // namespace

void add_thrust_rows(Suite& suite) {
  // CUDA serves small allocations from 2 MiB blocks. Unless the program happens to keep such a
  // block in use, each of Thrust's calls maps and unmaps one.
  add_surface_cases(suite.row("thrust-small", "Thrust's algorithms on 2^12 items", Weight::extra),
                    k_small, k_small);
  add_surface_cases(suite.row("thrust-slice", "Thrust's algorithms on 2^12 items of larger arrays",
                              Weight::extra),
                    k_small, 1 << 20);
  add_surface_cases(suite.row("thrust-large", "Thrust's algorithms on 2^26 items", Weight::extra),
                    k_large, k_large);
  const hipjit::Device gpu("nvidia:0");
  add_stream_cases(suite, waiting_policy(), gpu, "Thrust", thrust_stream<float>());
  add_stream_cases(suite, waiting_policy(), gpu, "Thrust", thrust_stream<double>());
}

}  // namespace bench
