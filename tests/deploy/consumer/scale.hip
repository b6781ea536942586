#include <factor.h>

template <class T>
__global__ void scale(T* p) {
  p[threadIdx.x] = p[threadIdx.x] * FACTOR + OFFSET;
}
