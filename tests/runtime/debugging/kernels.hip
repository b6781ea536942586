// Each kernel is right for indices from 0 to 7. debugging.sh knows the numbers of these lines.
__device__ void store(int* to, int index) {
  if (threadIdx.x == 3) to[index] = 1;
}

__global__ void in_global(int* values, int index) { store(values, index); }

__global__ void in_shared(int* values, int index) {
  __shared__ int tile[8];
  __shared__ int neighbour[8];
  tile[threadIdx.x] = neighbour[threadIdx.x] = 40 + threadIdx.x;
  __syncthreads();
  store(tile, index);
  __syncthreads();
  values[threadIdx.x] = tile[threadIdx.x] + neighbour[threadIdx.x];
}

__global__ void in_dynamic(int* values, int index) {
  extern __shared__ int staged[];
  store(staged, index);
  __syncthreads();
  values[0] = staged[0];
}

__device__ int table[8];
__global__ void in_variable(int*, int index) { store(table, index); }

__global__ void in_local(int* values, int index) {
  int own[8] = {};
  __syncthreads();
  store(own, index);
  values[0] = own[values[1]];
}
