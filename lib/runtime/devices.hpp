// Finds the devices. A GPU that is present but unusable is an error in each of these calls.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/backend.hpp"

namespace hipjit {

/// The device that HIPJIT_DEVICE names; else the calling thread's current GPU; else "cpu".
Backend& default_backend();

/// `id` is "amd:N", "nvidia:N", "cpu", "cpu:wave32" or "cpu:wave64"; "amd" and "nvidia" mean the
/// calling thread's current GPU.
Backend& find_backend(std::string_view id);

std::vector<Backend*> all_backends();

/// The GPU whose device or managed memory this is, or the cpu:wave* device that allocated it.
/// Null for host memory, pinned or not.
Backend* owner_of(const void* pointer);

/// The device for work on host memory: the one that HIPJIT_DEVICE names if a CPU, else "cpu".
Backend& host_backend();

}  // namespace hipjit
