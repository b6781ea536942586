// The engine of a worker that is built on one LLVM.
#include "engines/clang/clang_engine.hpp"

namespace hipjit {

std::unique_ptr<Engine> make_engine(const Job& job, const Handshake& handshake) {
  return make_clang_engine(make_resident_tools(), job, handshake);
}

}  // namespace hipjit
