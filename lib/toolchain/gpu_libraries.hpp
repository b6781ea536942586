// The vendors' run-time libraries, and the signs that their GPUs are present.
#pragma once

#include "support/os/shared_library.hpp"
#include "toolchain/toolchain.hpp"

namespace hipjit {

constexpr const char* k_amd_device_file = "/dev/kfd";

/// Whether the kernel has a driver for the vendor's GPUs.
bool has_hardware(Vendor vendor);

/// Also true under WSL, which shows every vendor's GPUs as one device.
bool may_have_hardware(Vendor vendor);

/// Whether the vendor's library is in this process already.
bool is_gpu_library_loaded(Vendor vendor);

/// The HIP runtime or the CUDA driver. The application's own comes first, since only that knows its
/// pointers, streams and current device. If there is none, this throws or the result does.
SharedLibrary gpu_library(Vendor vendor);

}  // namespace hipjit
