// options: -std=c++17 -DTILE=64
// name: gemm<float, 4>
// name: gemm<double, 2>
// A register-tiled matrix product.
template <class T, int Share>
__global__ void gemm(const T* __restrict__ a, const T* __restrict__ b, T* c, int size) {
  constexpr int depth = 8, side = TILE / Share;
  __shared__ T left[depth][TILE], right[depth][TILE];
  const int x = threadIdx.x % side, y = threadIdx.x / side;
  T sums[Share][Share] = {};
  for (int start = 0; start < size; start += depth) {
    for (int i = threadIdx.x; i < depth * TILE; i += side * side) {
      left[i % depth][i / depth] = a[(blockIdx.y * TILE + i / depth) * size + start + i % depth];
      right[i / TILE][i % TILE] = b[(start + i / TILE) * size + blockIdx.x * TILE + i % TILE];
    }
    __syncthreads();
    for (int k = 0; k < depth; ++k)
      for (int i = 0; i < Share; ++i)
        for (int j = 0; j < Share; ++j) sums[i][j] += left[k][y * Share + i] * right[k][x * Share + j];
    __syncthreads();
  }
  for (int i = 0; i < Share; ++i)
    for (int j = 0; j < Share; ++j)
      c[(blockIdx.y * TILE + y * Share + i) * size + blockIdx.x * TILE + x * Share + j] = sums[i][j];
}
