// The one place that loads the vendors' run-time libraries, so that choosing a default target and
// launching a kernel always ask the same one; and the signs that their GPUs are present.
#pragma once

#include "support/os/shared_library.hpp"
#include "target/target.hpp"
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
SharedLibrary gpu_library(Vendor vendor, const Settings& settings = Settings::capture());

/// The calling thread's current GPU. Nothing if the vendor has none here, or no library to ask.
std::optional<Target> current_gpu(Vendor vendor, const Settings& settings);

}  // namespace hipjit
