// HIP's older names for the work-item indices.
// provides: hipThreadIdx_x hipThreadIdx_y hipThreadIdx_z hipBlockIdx_x hipBlockIdx_y hipBlockIdx_z
// provides: hipBlockDim_x hipBlockDim_y hipBlockDim_z hipGridDim_x hipGridDim_y hipGridDim_z
// provides: HIP_DYNAMIC_SHARED
#pragma once
#pragma clang system_header

#define hipThreadIdx_x (static_cast<unsigned>(threadIdx.x))
#define hipThreadIdx_y (static_cast<unsigned>(threadIdx.y))
#define hipThreadIdx_z (static_cast<unsigned>(threadIdx.z))
#define hipBlockIdx_x (static_cast<unsigned>(blockIdx.x))
#define hipBlockIdx_y (static_cast<unsigned>(blockIdx.y))
#define hipBlockIdx_z (static_cast<unsigned>(blockIdx.z))
#define hipBlockDim_x (static_cast<unsigned>(blockDim.x))
#define hipBlockDim_y (static_cast<unsigned>(blockDim.y))
#define hipBlockDim_z (static_cast<unsigned>(blockDim.z))
#define hipGridDim_x (static_cast<unsigned>(gridDim.x))
#define hipGridDim_y (static_cast<unsigned>(gridDim.y))
#define hipGridDim_z (static_cast<unsigned>(gridDim.z))
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
