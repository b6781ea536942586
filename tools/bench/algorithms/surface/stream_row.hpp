// BabelStream's kernels on any device, beside one peer on the same arrays.
#pragma once

#include <hipjit/hipjit.hpp>

#include <cmath>

namespace bench {
namespace library = hipjit;
}

#include "harness/suite.hpp"
#include "surface/calls.hpp"

namespace bench {

/// Makes the iterator that a device_vector would give.
inline auto pointers_on(hipjit::Device device) {
  return [device](auto* raw) { return hipjit::device_ptr(raw, device); };
}

template <class T>
void add_stream_cases(Suite& suite, const hipjit::Policy& policy, hipjit::Device device,
                      const std::string& peer, const std::vector<StreamCall<T>>& peer_calls) {
  constexpr std::int64_t k_count = 1 << 25;
  const std::string type = sizeof(T) == 4 ? "float32" : "float64";
  const auto own_calls = stream_calls<T>(policy, pointers_on(device));
  for (std::size_t i = 0; i < own_calls.size(); ++i) {
    const StreamCall<T>& own = own_calls[i];
    suite.row("babelstream", "BabelStream, by wall clock", Weight::extra)
        .add({own.name + " " + type, type, k_count, own.arrays * sizeof(T) * k_count},
             [=, other = peer_calls[i]](Trial& trial) {
               hipjit::device_vector<T> all(3 * k_count, hipjit::no_init, device);
               T* const a = all.data().get();
               const StreamData<T> data{k_count, a, a + k_count, a + 2 * k_count, T(0.4)};
               const auto outcome = [&](const std::string& contender, const StreamCall<T>& call) {
                 // Powers of two, so that the dot product is exact in any order.
                 const auto start = [&] {
                   hipjit::tabulate(all.begin(), all.end(), hipjit::op("1 << (a >> 25)"));
                 };
                 start();
                 trial.time(contender, wall_clock, [&] { call.run(data); });
                 start();
                 const double returned = call.run(data);
                 return returned + hipjit::reduce(all.begin(), all.end(), 0.0);
               };
               const double expected = outcome(peer, other);
               trial.check(std::abs(outcome(k_hipjit, own) / expected - 1) < 1e-6,
                           "differs from " + peer);
             });
  }
}

}  // namespace bench
