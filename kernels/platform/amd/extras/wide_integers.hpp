// ROCm 7's prelude has none of these.
// provides: int32_t uint32_t int64_t uint64_t
#pragma once
#pragma clang system_header

typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
