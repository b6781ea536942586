// options: -std=c++17 -DNDEBUG
// name: map<Gelu, float>
// name: map<Silu, float>
// name: map<Softplus, float>
// name: map<Gelu, __half>
// name: map<Silu, __half>
// name: softmax<float>
// name: softmax<__half>
// Elementwise and row kernels, as a tensor library generates them.
struct Gelu {
  __device__ float operator()(float x) const { return x * (1 + erff(x * 0.70710678f)) / 2; }
};
struct Silu {
  __device__ float operator()(float x) const { return x / (1 + expf(-x)); }
};
struct Softplus {
  __device__ float operator()(float x) const { return x > 20 ? x : logf(1 + expf(x)); }
};

template <class Function, class T>
__global__ void map(const T* in, T* out, long long count) {
  const long long i = blockIdx.x * static_cast<long long>(blockDim.x) + threadIdx.x;
  if (i < count) out[i] = T(Function()(float(in[i])));
}

template <class T>
__global__ void softmax(T* rows, int length) {
  T* row = rows + static_cast<size_t>(blockIdx.x) * length;
  float most = -3e38f, sum = 0;
  for (int i = threadIdx.x; i < length; i += warpSize) most = fmaxf(most, float(row[i]));
  for (int step = 1; step < warpSize; step *= 2) most = fmaxf(most, __shfl_xor(most, step));
  for (int i = threadIdx.x; i < length; i += warpSize) sum += expf(float(row[i]) - most);
  for (int step = 1; step < warpSize; step *= 2) sum += __shfl_xor(sum, step);
  for (int i = threadIdx.x; i < length; i += warpSize) row[i] = T(expf(float(row[i]) - most) / sum);
}
