// Compiles a kernel from a string, runs it on the default device and checks the result.
#include <hipjit/hipjit.hpp>

#include <chrono>
#include <cstdio>
#include <random>

namespace {

constexpr const char* k_source = R"(
template <class T>
__global__ void saxpy(T a, const T* x, T* y, size_t n) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
)";

hipjit::Module timed_compile(const char* label, const std::string& source) {
  const auto start = std::chrono::steady_clock::now();
  hipjit::Module module = hipjit::compile(source, {"saxpy<float>"});
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("%-36s%8.2f ms\n", label, time.count());
  return module;
}

/// The source with a comment that no cache has seen.
std::string unseen_source() { return k_source + ("// " + std::to_string(std::random_device()())); }

}  // namespace

int main() try {
  const hipjit::DeviceProperties device = hipjit::Device().properties();
  std::printf("device %s (%s)\n", device.id.c_str(), device.name.c_str());

  const std::string source = unseen_source();
  timed_compile("cold: the process's first compile", unseen_source());
  timed_compile("cold: another new kernel", source);
  const hipjit::Module module = timed_compile("cached: the same kernel again", source);

  const std::size_t n = 1'000'000;
  std::vector<float> host_x(n);
  for (std::size_t i = 0; i < n; ++i) host_x[i] = static_cast<float>(i);
  const hipjit::device_vector<float> x(host_x);
  hipjit::device_vector<float> y(n, 1.0f);

  module.kernel("saxpy<float>").launch((n + 255) / 256, 256, 2.0f, x.data(), y.data(), n);

  const std::vector<float> result = y.to_host();
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < n; ++i) wrong += result[i] != 2 * host_x[i] + 1;
  std::printf("saxpy: %zu of %zu results are right\n", n - wrong, n);
  return wrong == 0 ? 0 : 1;
} catch (const hipjit::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
