// Times every algorithm through the C++ and the C interface, on any device, beside its peers.
#pragma once

#include <hipjit/execution.hpp>

#include "harness/suite.hpp"
#include "surface/work.hpp"

namespace bench {

/// The calls work on `count` items of each array of `capacity`, after the first `skipped`.
struct SurfaceSite {
  hipjit::Policy policy;
  hipjit::Device device;
  std::int64_t count;
  std::int64_t capacity;
  std::int64_t skipped = 0;
};

/// Adds the rows thrust-`size` and c-`size`.
void add_surface_rows(Suite& suite, const std::string& size, const SurfaceSite& site,
                      const std::vector<Surface>& peers);

/// Those of the calls that the C interface has.
std::vector<SurfaceCall> c_surface(const SurfaceSite& site);

}  // namespace bench
