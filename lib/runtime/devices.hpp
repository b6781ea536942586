// Finds the devices, each of which has one Backend for the life of the process.
//
// A vendor's driver takes long to start, so it is loaded only when a call needs it. A GPU that is
// present but unusable is an error, never a silent move to the CPU.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/backend.hpp"

namespace hipjit {

/// The device that HIPJIT_DEVICE names; else the calling thread's current GPU; else "cpu".
/// Throws if there are GPUs and none is usable.
Backend& default_backend();

/// `id` is "amd:N", "nvidia:N", "cpu", "cpu:wave32" or "cpu:wave64"; "amd" and "nvidia" mean the
/// calling thread's current GPU.
Backend& find_backend(std::string_view id);

/// The usable devices: GPUs, then CPU devices.
std::vector<Backend*> all_backends();

/// For each vendor whose GPUs are present but unusable, why.
Strings gpu_problems();

/// The GPU whose device or managed memory this is, or the cpu:wave* device that allocated it.
/// Null for host memory, pinned or not.
Backend* owner_of(const void* pointer);

/// The device for work on host memory: the one that HIPJIT_DEVICE names if a CPU, else "cpu".
Backend& host_backend();

}  // namespace hipjit
