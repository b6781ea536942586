// provides: int8_t uint8_t int16_t uint16_t
#pragma once
#pragma clang system_header

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
