#pragma once

#include "engines/clang/clang_tools.hpp"
#include "engines/engine.hpp"

namespace hipjit {

/// The resident or the command engine, according to `tools`.
std::unique_ptr<Engine> make_clang_engine(std::unique_ptr<ClangTools> tools, const Job& job,
                                          const Handshake& handshake);

}  // namespace hipjit
