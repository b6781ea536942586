// provides: intptr_t uintptr_t ptrdiff_t ssize_t
#pragma once
#pragma clang system_header

typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __PTRDIFF_TYPE__ ssize_t;
