// provides: __managed__ __grid_constant__
#pragma once
#pragma clang system_header

#define __managed__ __attribute__((managed))
// A kernel's parameters are constant memory already.
#define __grid_constant__
