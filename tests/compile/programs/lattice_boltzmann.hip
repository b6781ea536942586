// options:
// A D2Q9 fluid: collision with streaming, walls, and a convergence measure.
static __device__ constexpr int k_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static __device__ constexpr int k_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static __device__ constexpr int k_opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__device__ float total_change;

__device__ inline float equilibrium(int q, float density, float ux, float uy) {
  const float weight = q == 0 ? 4.f / 9 : (q < 5 ? 1.f / 9 : 1.f / 36);
  const float along = 3 * (k_x[q] * ux + k_y[q] * uy);
  return weight * density * (1 + along + along * along / 2 - 1.5f * (ux * ux + uy * uy));
}

extern "C" __global__ void start(float* cells, int count, float speed) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  for (int q = 0; q < 9 && cell < count; ++q) cells[q * count + cell] = equilibrium(q, 1, speed, 0);
}

extern "C" __global__ void collide(const float* in, float* out, const bool* solid, int width,
                                   int height, float rate) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y, count = width * height;
  if (x >= width) return;
  float f[9], density = 0, ux = 0, uy = 0;
  for (int q = 0; q < 9; ++q) {
    f[q] = in[q * count + (y - k_y[q] + height) % height * width + (x - k_x[q] + width) % width];
    density += f[q];
    ux += k_x[q] * f[q];
    uy += k_y[q] * f[q];
  }
  for (int q = 0; q < 9; ++q) {
    const float relaxed = f[q] + rate * (equilibrium(q, density, ux / density, uy / density) - f[q]);
    out[q * count + y * width + x] = solid[y * width + x] ? f[k_opposite[q]] : relaxed;
  }
}

extern "C" __global__ void measure(const float* before, const float* after, int count) {
  float change = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    change += fabsf(after[i] - before[i]);
  for (int step = warpSize / 2; step > 0; step /= 2) change += __shfl_down(change, step);
  if (threadIdx.x % warpSize == 0) atomicAdd(&total_change, change);
}
