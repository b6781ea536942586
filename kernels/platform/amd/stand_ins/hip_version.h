// A toolchain that has no headers must not get another ROCm's version.
#pragma once

#define HIP_VERSION (HIP_VERSION_MAJOR * 10000000 + HIP_VERSION_MINOR * 100000 + HIP_VERSION_PATCH)
