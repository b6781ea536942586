// Shared by hipjit_share_headers().
#pragma once

namespace listed {

struct Scale {
#if SCALE_FACTOR > 1
  int operator()(int x) const { return SCALE_FACTOR * x; }
#else
  int operator()(int x) const { return x; }
#endif
};

}  // namespace listed
