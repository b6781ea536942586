// options: -ffast-math
// Gravity between all pairs, through shared memory, and a leapfrog step.
constexpr int k_tile = 256;

extern "C" __global__ __launch_bounds__(k_tile) void accelerate(const float4* bodies, float4* out,
                                                                int count, float softening) {
  __shared__ float4 tile[k_tile];
  const int self = blockIdx.x * k_tile + threadIdx.x;
  const float4 me = bodies[min(self, count - 1)];
  float x = 0, y = 0, z = 0;
  for (int start = 0; start < count; start += k_tile) {
    tile[threadIdx.x] = start + threadIdx.x < count ? bodies[start + threadIdx.x] : float4{0, 0, 0, 0};
    __syncthreads();
#pragma unroll 8
    for (int i = 0; i < k_tile; ++i) {
      const float dx = tile[i].x - me.x, dy = tile[i].y - me.y, dz = tile[i].z - me.z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
      const float pull = tile[i].w * inverse * inverse * inverse;
      x += dx * pull;
      y += dy * pull;
      z += dz * pull;
    }
    __syncthreads();
  }
  if (self < count) out[self] = float4{x, y, z, 0};
}

extern "C" __global__ void advance(float4* bodies, float4* speeds, const float4* pulls, int count,
                                   float step) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  speeds[i] += pulls[i] * step;
  bodies[i] += speeds[i] * step;
}
