// Planning a call without running or compiling it, to learn which kernels it needs.
#pragma once

#include <hipjit/device.hpp>

namespace hipjit {

class KernelSpec;
struct Type;

namespace detail {

/// Stands in for the device of a call whose policy names it. Such a call behaves as one that only
/// compiles, but hands its kernels over instead.
class DryRun {
 public:
  virtual ~DryRun() = default;

  /// Their address, and that of their target's text, stay valid for as long as the process lives.
  virtual const DeviceProperties& properties() const = 0;

  /// Takes each kernel that the call would prepare or launch.
  virtual void need(const KernelSpec& kernel) = 0;

  /// Answers a question to the device compiler about the type of an expression.
  virtual const Type& probe(const KernelSpec& question) = 0;
};

}  // namespace detail
}  // namespace hipjit
