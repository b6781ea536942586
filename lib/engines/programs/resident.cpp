// The engine of a worker that is built on one LLVM.
#include "compile/engines/clang_engine.hpp"

namespace hipjit {

std::unique_ptr<Engine> make_engine(const Job& job, const Greeting& greeting) {
  return make_clang_engine(make_resident_tools(), job, greeting);
}

}  // namespace hipjit
