// Lets the source that hipjit::compile() is given name shared code and hipjit's own types.
#pragma once

#include "compile/request.hpp"

namespace hipjit {

/// The request with a header before its source that has what it names. A request that names
/// nothing of the kind is returned as it is, so that its key stays the same.
Request with_shared_code(Request request);

}  // namespace hipjit
