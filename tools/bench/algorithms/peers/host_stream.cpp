#include <algorithm>

#include "surface/work.hpp"

namespace bench {

template <class T>
std::vector<StreamCall<T>> openmp_stream() {
  const auto each = [](auto step) {
    return [step](const StreamData<T>& data) {
      const StreamData<T> d = data;
#pragma omp parallel for simd firstprivate(d)
      for (std::int64_t i = 0; i < d.count; ++i) step(d.a[i], d.b[i], d.c[i], d.scalar);
      return T{0};
    };
  };
  const auto dot = [](const StreamData<T>& d) {
    constexpr std::int64_t k_stretch = 1 << 14;  // A float sum of more would stall.
    const T* const a = d.a;
    const T* const b = d.b;
    T sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (std::int64_t first = 0; first < d.count; first += k_stretch) {
      const std::int64_t last = std::min(first + k_stretch, d.count);
      T part = 0;
#pragma omp simd reduction(+ : part)
      for (std::int64_t i = first; i < last; ++i) part += a[i] * b[i];
      sum += part;
    }
    return sum;
  };
  return {{"copy", 2, each([](T& a, T&, T& c, T) { c = a; })},
          {"mul", 2, each([](T&, T& b, T& c, T s) { b = s * c; })},
          {"add", 3, each([](T& a, T& b, T& c, T) { c = a + b; })},
          {"triad", 3, each([](T& a, T& b, T& c, T s) { a = b + s * c; })},
          {"nstream", 4, each([](T& a, T& b, T& c, T s) { a = a + b + s * c; })},
          {"dot", 2, dot}};
}

template std::vector<StreamCall<float>> openmp_stream();
template std::vector<StreamCall<double>> openmp_stream();

}  // namespace bench
