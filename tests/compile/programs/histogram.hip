// options: -DBINS=256
// A byte histogram, counted in shared memory.
extern "C" __global__ void histogram(const uchar4* bytes, size_t count, unsigned* totals) {
  __shared__ unsigned bins[BINS];
  for (int i = threadIdx.x; i < BINS; i += blockDim.x) bins[i] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const uchar4 four = bytes[i];
    atomicAdd(&bins[four.x], 1);
    atomicAdd(&bins[four.y], 1);
    atomicAdd(&bins[four.z], 1);
    atomicAdd(&bins[four.w], 1);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < BINS; i += blockDim.x) atomicAdd(&totals[i], bins[i]);
}
