// options: -munsafe-fp-atomics
// name: apply<3>
// name: apply<4>
// name: apply<5>
// name: apply<6>
// A matrix-free Laplace operator on hexahedra, for four polynomial orders.
__constant__ double derivative[8 * 8];

template <int N>
__global__ __launch_bounds__(N * N) void apply(const int* nodes, const double* metric,
                                               const double* in, double* out) {
  __shared__ double plane[N][N], flux_r[N][N], flux_s[N][N];
  const int i = threadIdx.x % N, j = threadIdx.x / N;
  const int first = blockIdx.x * N * N * N + threadIdx.x;
  double column[N], result[N];
  for (int k = 0; k < N; ++k) {
    column[k] = in[nodes[first + k * N * N]];
    result[k] = 0;
  }
#pragma unroll
  for (int k = 0; k < N; ++k) {
    plane[j][i] = column[k];
    __syncthreads();
    double r = 0, s = 0, t = 0;
    for (int m = 0; m < N; ++m) {
      r += derivative[i * N + m] * plane[j][m];
      s += derivative[j * N + m] * plane[m][i];
      t += derivative[k * N + m] * column[m];
    }
    const double* g = metric + 6 * (first + k * N * N);
    flux_r[j][i] = g[0] * r + g[1] * s + g[2] * t;
    flux_s[j][i] = g[1] * r + g[3] * s + g[4] * t;
    const double flux_t = g[2] * r + g[4] * s + g[5] * t;
    __syncthreads();
    for (int m = 0; m < N; ++m) {
      result[k] += derivative[m * N + i] * flux_r[j][m] + derivative[m * N + j] * flux_s[m][i];
      result[m] += derivative[k * N + m] * flux_t;
    }
  }
  for (int k = 0; k < N; ++k) atomicAdd(&out[nodes[first + k * N * N]], result[k]);
}
