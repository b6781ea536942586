#pragma once

#include "compile/engines/clang_tools.hpp"
#include "compile/engines/engine.hpp"

namespace hipjit {

/// The resident or the command engine, according to `tools`.
std::unique_ptr<Engine> make_clang_engine(std::unique_ptr<ClangTools> tools, const Job& job,
                                          const Greeting& greeting);

}  // namespace hipjit
