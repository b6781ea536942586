#include "applications/inputs.hpp"
#include "peers/cuda.hpp"
#include "peers/random.cuh"

namespace bench {
namespace {

using std::uint64_t;

/// A number below 2^bits. That of rank r has a frequency near 1 / r, and ranks are scattered.
__device__ uint64_t zipf(uint64_t random, int bits) {
  const auto rank = static_cast<uint64_t>(exp2(fraction(random) * bits));
  return (rank * 0x9e3779b1) & ((uint64_t{1} << bits) - 1);
}

__device__ uint64_t morton(uint64_t random, int bits) {
  const uint64_t cluster = random % 64;
  const double radius = 0.002 * exp2(4 * fraction(scramble(cluster + 1000)));
  uint64_t code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double centre = 0.1 + 0.8 * fraction(scramble(3 * cluster + axis));
    const double place = fmin(fmax(centre + radius * normal(scramble(random + axis)), 0.0), 0.9999);
    const auto cell = static_cast<uint64_t>(ldexp(place, bits / 3));
    for (int bit = 0; bit < bits / 3; ++bit) code |= (cell >> bit & 1) << (3 * bit + axis);
  }
  return code;
}

__device__ uint64_t draw_id(Ids kind, uint64_t index, uint64_t count, int bits) {
  const uint64_t random = scramble(index);
  const uint64_t more = scramble(random);
  const auto even = static_cast<uint64_t>(ldexp(static_cast<double>(index) / count, bits));
  switch (kind) {
    case Ids::morton:
      return morton(random, bits);
    case Ids::zipf:
      return zipf(random, bits);
    case Ids::cells: {
      const uint64_t step = random % 10 != 0 ? 0 : uint64_t{1} << (more % 3 * (bits / 3));
      return (more >> 63 != 0 ? even + step : even - step) & ((uint64_t{1} << bits) - 1);
    }
    case Ids::tile_depth: {
      const double spread = (fraction(random) + fraction(scramble(more))) / 2;
      return static_cast<uint64_t>(ldexp(spread, bits - 32)) << 32 |
             __float_as_uint(static_cast<float>(exp(1 + 0.6 * normal(more))));
    }
    case Ids::edges:
      return zipf(random, bits - 32) << 32 | zipf(more, bits - 32);
    case Ids::timestamps:
      return (uint64_t{0x17} << 56) + even / 2 + (random >> (64 - bits + 10));
    case Ids::rising:
      return even;
  }
  return 0;
}

__device__ float draw_score(Scores kind, uint64_t index) {
  const uint64_t random = scramble(index);
  const double value = normal(scramble(random));
  if (kind == Scores::activations) return random % 1000 == 0 ? fabs(value) : 0;
  return kind == Scores::logits ? 3 * value : exp(2 * value);
}

template <class T, class Make>
__global__ void make_each(T* items, std::size_t count, Make make) {
  const std::size_t index = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (index < count) items[index] = static_cast<T>(make(index));
}

template <class T, class Make>
Buffer<T> made(std::size_t count, Make make) {
  const Buffer<T> items(count);
  make_each<<<count / 256 + 1, 256, 0, cuda_stream()>>>(items.data(), count, make);
  check(cudaGetLastError());
  return items;
}

}  // namespace

template <class T>
Buffer<T> ids(Ids kind, std::size_t count, int bits) {
  return made<T>(count, [=] __device__(uint64_t i) { return draw_id(kind, i, count, bits); });
}

template Buffer<std::uint32_t> ids(Ids, std::size_t, int);
template Buffer<uint64_t> ids(Ids, std::size_t, int);

Buffer<float> scores(Scores kind, std::size_t count, bool is_bfloat16) {
  const unsigned kept = is_bfloat16 ? 0xffff0000 : ~0U;
  return made<float>(count, [=] __device__(uint64_t i) {
    return __uint_as_float(__float_as_uint(draw_score(kind, i)) & kept);
  });
}

Buffer<std::uint16_t> bfloat16_bits(const Buffer<float>& floats) {
  const float* const first = floats.data();
  return made<std::uint16_t>(
      floats.size(), [=] __device__(uint64_t i) { return __float_as_uint(first[i]) >> 16; });
}

}  // namespace bench
