// BabelStream: memory bandwidth from six simple kernels.
//
//   example-babelstream [ITEMS [ROUNDS]]
#include <chrono>
#include <cmath>
#include <cstdio>
#include <limits>

#include "checks.hpp"

namespace {

template <class T>
void stream(const char* type, std::size_t count, int rounds) {
  const T scalar = 0.4;
  hipjit::device_vector<T> a(count, hipjit::no_init);
  hipjit::device_vector<T> b(count, hipjit::no_init);
  hipjit::device_vector<T> c(count, hipjit::no_init);
  T right_a = 0.1;
  T right_b = 0.2;
  T right_c = 0;
  hipjit::fill(a.begin(), a.end(), right_a);
  hipjit::fill(b.begin(), b.end(), right_b);
  hipjit::fill(c.begin(), c.end(), right_c);

  const auto zipped = [](auto& result, const auto& op, const auto&... inputs) {
    hipjit::transform(hipjit::make_zip_iterator(inputs.begin()...),
                      hipjit::make_zip_iterator(inputs.end()...), result.begin(),
                      hipjit::make_zip_function(op));
  };
  const auto mul = HIPJIT_LAMBDA(scalar, (const T& c) { return scalar * c; });
  const auto add = HIPJIT_LAMBDA((const T& a, const T& b) { return a + b; });
  const auto triad = HIPJIT_LAMBDA(scalar, (const T& b, const T& c) { return b + scalar * c; });
  const auto nstream =
      HIPJIT_LAMBDA(scalar, (const T& a, const T& b, const T& c) { return a + b + scalar * c; });
  T dot = 0;

  // Each call has finished when it returns, so the host's clock times it.
  const auto measure = [&](const char* name, int arrays, auto kernel, auto on_host) {
    std::chrono::duration<double> best(INFINITY);
    for (int round = 0; round < rounds; ++round) {
      const auto start = std::chrono::steady_clock::now();
      kernel();
      best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
      on_host();
    }
    std::printf("%-7s%-8s%9.1f GB/s\n", type, name,
                double(arrays * count * sizeof(T)) / best.count() / 1e9);
  };
  measure(
      "copy", 2, [&] { hipjit::copy(a.begin(), a.end(), c.begin()); }, [&] { right_c = right_a; });
  measure(
      "mul", 2, [&] { hipjit::transform(c.begin(), c.end(), b.begin(), mul); },
      [&] { right_b = mul(right_c); });
  measure("add", 3, [&] { zipped(c, add, a, b); }, [&] { right_c = add(right_a, right_b); });
  measure("triad", 3, [&] { zipped(a, triad, b, c); }, [&] { right_a = triad(right_b, right_c); });
  measure(
      "nstream", 4, [&] { zipped(a, nstream, a, b, c); },
      [&] { right_a = nstream(right_a, right_b, right_c); });
  measure(
      "dot", 2, [&] { dot = hipjit::inner_product(a.begin(), a.end(), b.begin(), T{0}); }, [] {});

  const T tolerance = 1000 * std::numeric_limits<T>::epsilon();
  const auto holds = [&](const hipjit::device_vector<T>& items, T right) {
    using hipjit::placeholders::_1;
    return hipjit::all_of(items.begin(), items.end(),
                          _1 > right * (1 - tolerance) && _1 < right * (1 + tolerance));
  };
  example::expect("the arrays are checked",
                  holds(a, right_a) && holds(b, right_b) && holds(c, right_c));
  example::expect("the dot product is checked",
                  std::abs(dot / (right_a * right_b * T(count)) - 1) < tolerance);
}

}  // namespace

int main(int argc, char** argv) {
  return example::run([&] {
    const std::size_t count = argc > 1 ? std::stoull(argv[1]) : 1 << 25;
    const int rounds = argc > 2 ? std::stoi(argv[2]) : 20;
    for (const hipjit::Device& device : hipjit::Device::all()) {
      std::printf("%c %-11s %s, driver %s\n", device == hipjit::Device() ? '*' : ' ',
                  device.id().c_str(), device.properties().name.c_str(),
                  device.properties().driver.c_str());
    }
    stream<float>("float", count, rounds);
    stream<double>("double", count, rounds);
  });
}
