#include "surface/rows.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <span>

#include "surface/stream_row.hpp"

namespace bench {
namespace {

struct Contender {
  std::string name;
  SurfaceCall call;
};

class Arrays {
 public:
  explicit Arrays(const SurfaceSite& site) : m_site(site) {
    // A small input that came again and again would teach a CPU's branch predictor its order.
    const int sets = site.device.is_gpu() ? 1 : std::clamp<int>(900'000 / site.count, 1, 42);
    for (int set = 0; set < sets; ++set) {
      const SurfaceData& d = m_sets.emplace_back(SurfaceData{
          site.count, array(), array(), array(), array(), array(), array(), array(), array()});
      draw(d.random, 1000);
      draw(d.other, 1000);
      draw(d.sorted, d.count / 4);
      draw(d.work, INT32_MAX);
      hipjit::sort(d.sorted, d.sorted + d.count);
      hipjit::argsort(d.work, d.work + d.count, d.shuffled);
    }
  }

  /// Times the call, and returns a digest of all that it has computed.
  std::uint64_t measure(Trial& trial, const Contender& contender) const {
    const SurfaceCall& call = contender.call;
    if (m_site.device.is_gpu()) {
      // What hipjit keeps for reuse would make Thrust's cudaMalloc cheaper than it is by itself.
      m_site.device.release_scratch();
    } else {
      // The last contender's threads spin for a while before they sleep. This one stays awake.
      const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
      while (std::chrono::steady_clock::now() < until) continue;
      for (const SurfaceData& set : std::span(m_sets).subspan(1)) {
        restore(set, call.start);
        call.run(set);
      }
    }
    std::size_t turn = 0;
    const SurfaceData* data = nullptr;
    trial.time(
        contender.name, wall_clock, [&] { call.run(*data); },
        [&] {
          data = &m_sets[turn++ % m_sets.size()];
          if (call.start != Start::unused) restore(*data, call.start);
        });

    data = m_sets.data();
    restore(*data, call.start);
    const std::int64_t returned = call.run(*data);
    auto digest = static_cast<std::uint64_t>(returned);
    const auto places = hipjit::make_counting_iterator<std::uint64_t>(1);
    for (const int* array : {data->work, data->out, data->second_out}) {
      digest = hipjit::inner_product(
          array, array + (call.shrinks ? returned : data->count), places, 3 * digest,
          hipjit::plus<>{},
          hipjit::op("auto x = (a + (b << 32)) * 0x9e3779b97f4a7c15; return x ^ x >> 29;"));
    }
    return digest;
  }

 private:
  int* array() {
    return m_memory.emplace_back(m_site.capacity, hipjit::no_init, m_site.device).data().get() +
           m_site.skipped;
  }

  void draw(int* items, std::int64_t limit) {
    hipjit::tabulate(items, items + m_site.count,
                     hipjit::op("auto x = (a + (seed << 32)) * 0x9e3779b97f4a7c15;"
                                "x = (x ^ x >> 31) * 0xbf58476d1ce4e5b9; return (x >> 32) % limit;")
                         .with("seed", ++m_seed)
                         .with("limit", limit));
  }

  void restore(const SurfaceData& data, Start start) const {
    const auto copy = [&](int* to, const int* from) {
      if (m_site.device.is_gpu()) return m_site.device.copy(to, from, 4 * data.count);
      std::memcpy(to, from, 4 * data.count);  // Wakes none of hipjit's threads.
    };
    copy(data.work, start == Start::sorted     ? data.sorted
                    : start == Start::shuffled ? data.shuffled
                                               : data.random);
    copy(data.out, data.other);
    copy(data.second_out, data.other);
    m_site.device.synchronize();
  }

  const SurfaceSite& m_site;
  std::vector<hipjit::device_vector<int>> m_memory;
  std::vector<SurfaceData> m_sets;
  std::uint64_t m_seed = 0;
};

std::vector<SurfaceCall> cpp_surface(const SurfaceSite& site) {
  const auto at = pointers_on(site.device);
  std::vector<SurfaceCall> calls = surface_calls(site.policy, at, hipjit::op("7"));
  const auto add = [&](const char* name, int bytes, auto call) {
    calls.push_back({name, bytes, [call, policy = site.policy](const SurfaceData& d) {
                       call(policy, d);
                       return std::int64_t{0};
                     }});
  };
  add("argsort", 8, [at](const hipjit::Policy& policy, const SurfaceData& d) {
    hipjit::argsort(policy, at(d.random), at(d.random + d.count), at(d.out));
  });
  add("top_k", 4, [at](const hipjit::Policy& policy, const SurfaceData& d) {
    hipjit::top_k(policy, at(d.shuffled), at(d.shuffled + d.count), k_surface_top, at(d.out),
                  hipjit::make_discard_iterator(), hipjit::less<>{});
  });
  add("histogram", 4, [at](const hipjit::Policy& policy, const SurfaceData& d) {
    hipjit::histogram_even(policy, at(d.random), at(d.random + d.count), at(d.out), at(d.out + 250),
                           0, 1000);
  });
  return calls;
}

void add_cases(Row& row, const SurfaceSite& site, const std::vector<SurfaceCall>& calls,
               const std::vector<Surface>& others) {
  for (const SurfaceCall& own : calls) {
    std::vector<Contender> peers;
    for (const Surface& other : others) {
      const auto same = std::ranges::find(other.calls, own.name, &SurfaceCall::name);
      if (same != other.calls.end()) peers.push_back({other.library, *same});
    }
    row.add({own.name, "int32", std::uint64_t(site.count),
             std::uint64_t(own.bytes_per_item * site.count)},
            [=](Trial& trial) {
              const Arrays arrays(site);
              const std::uint64_t digest = arrays.measure(trial, {k_hipjit, own});
              for (const Contender& peer : peers)
                trial.check(arrays.measure(trial, peer) == digest, "differs from " + peer.name);
            });
  }
}

}  // namespace

void add_surface_rows(Suite& suite, const std::string& size, const SurfaceSite& site,
                      const std::vector<Surface>& peers) {
  const std::string items = count_text(site.count) + (site.skipped != 0 ? " unaligned" : "") +
                            (site.capacity > 2 * site.count ? " items of larger arrays" : " items");
  std::vector<Surface> others{{std::string(k_hipjit) + " in C++", cpp_surface(site)}};
  add_cases(suite.row("thrust-" + size, "Thrust's algorithms on " + items, Weight::extra), site,
            others[0].calls, peers);
  others.insert(others.end(), peers.begin(), peers.end());
  add_cases(suite.row("c-" + size, "The C interface on " + items, Weight::extra), site,
            c_surface(site), others);
}

}  // namespace bench
