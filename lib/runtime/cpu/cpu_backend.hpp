// The CPU devices. They share the host's memory and one thread pool, and do all work before the
// call that enqueues it returns. They exist on every machine, and are never destroyed.
#pragma once

#include <span>

#include "runtime/backend.hpp"

namespace hipjit::cpu {

/// "cpu", "cpu:wave32" and "cpu:wave64", in that order.
std::span<Backend* const> backends();

/// The cpu:wave* device that allocated this memory, or null.
Backend* owner_of(const void* pointer);

}  // namespace hipjit::cpu
