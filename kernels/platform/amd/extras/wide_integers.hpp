// ROCm 7's prelude has none of these. They are the types that <stdint.h> gives.
// provides: int32_t uint32_t int64_t uint64_t
#pragma once
#pragma clang system_header

typedef int int32_t;
typedef unsigned uint32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
