// Folds half and complex values into shared cells, as a task runtime's reductions do: atomically in
// a kernel, and exclusively on the host, which needs no GPU header for these types.
#include "checks.hpp"

namespace {

using hipjit::complex;
using hipjit::half;

constexpr const char* k_source = R"(
#include <hipjit/kernels/atomic.hpp>

// Each of the six cells takes one kind of fold from every thread.
template <class T, bool has_order>
__global__ void fold(T* cells, const T* terms, const T* factors) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  hipjit::atomic_sum(&cells[0], terms[i]);
  hipjit::atomic_difference(&cells[1], terms[i]);
  hipjit::atomic_product(&cells[2], factors[i]);
  hipjit::atomic_quotient(&cells[3], factors[i]);
  if constexpr (has_order) {
    hipjit::atomic_min(&cells[4], terms[i] * factors[i]);
    hipjit::atomic_max(&cells[5], terms[i] * factors[i]);
  }
}
)";

constexpr unsigned k_blocks = 3;
constexpr unsigned k_threads = 67;

/// `term` and `unit` are such that every result is exact, in whatever order the folds happen.
template <class T, bool has_order>
void fold(const std::string& type, T term, T unit) {
  const std::vector<T> terms(k_blocks * k_threads, term);
  std::vector<T> factors(terms.size(), unit);
  for (std::size_t i = 0; i < factors.size(); i += 50) factors[i] = T(2);

  std::vector<T> right(6, T(1));
  hipjit::device_vector<T> cells(right);
  const std::string name = "fold<" + type + (has_order ? ", true>" : ", false>");
  hipjit::compile(k_source, {name})
      .kernel(name)
      .launch(k_blocks, k_threads, cells.data(), hipjit::device_vector<T>(terms).data(),
              hipjit::device_vector<T>(factors).data());

  for (std::size_t i = 0; i < terms.size(); ++i) {
    right[0] += terms[i];
    right[1] -= terms[i];
    right[2] *= factors[i];
    right[3] /= factors[i];
    if constexpr (has_order) {
      right[4] = hipjit::min(right[4], terms[i] * factors[i]);
      right[5] = hipjit::max(right[5], terms[i] * factors[i]);
    }
  }
  example::expect(type, cells.to_host() == right);
}

}  // namespace

int main() {
  return example::run([] {
    fold<half, true>("hipjit::half", 3, -1);
    fold<hipjit::bfloat16, true>("hipjit::bfloat16", 1, -1);
    fold<float, true>("float", 3, -1);
    fold<double, true>("double", 3, -1);
    fold<complex<half>, false>("hipjit::complex<hipjit::half>", {1, -2}, {0, 1});
    fold<complex<float>, false>("hipjit::complex<float>", {1, -2}, {0, 1});
    fold<complex<double>, false>("hipjit::complex<double>", {1, -2}, {0, 1});
  });
}
