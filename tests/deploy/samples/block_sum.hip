extern "C" __global__ void block_sum(int* values) {
  extern __shared__ int totals[];
  int sum = values[threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_xor(sum, step);
  if (threadIdx.x % warpSize == 0) totals[threadIdx.x / warpSize] = sum;
  __syncthreads();
  values[threadIdx.x] = totals[0] + totals[1];
}
