// What the handles of <hipjit/module.hpp> refer to.
#pragma once

#include <hipjit/module.hpp>

#include <map>
#include <mutex>

#include "runtime/backend.hpp"
#include "runtime/program.hpp"

namespace hipjit::detail {

struct KernelState {
  Backend& backend;
  const Export& description;
  std::unique_ptr<Function> function;
  KernelResources resources;
};

struct ModuleState {
  ModuleState(Backend& device, Program built);

  Backend& backend;
  Program program;
  std::unique_ptr<LoadedModule> loaded;
  std::map<std::string, const Export*> exports;  ///< By lookup key, and by symbol.

  std::mutex kernels_mutex;
  std::map<const Export*, KernelState> kernels;  ///< Those asked for so far.
};

}  // namespace hipjit::detail
