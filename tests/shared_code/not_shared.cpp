// This must not compile, and the error must say what to write.
#include <hipjit/transform.hpp>

HIPJIT_SHARED(struct Twice { int operator()(int x) const { return 2 * x;
}
}
;)

struct Thrice {
  int operator()(int x) const { return 3 * x; }
};

void run(hipjit::device_ptr<int> items) {
  hipjit::transform(items, items + 1, items, Twice());
  hipjit::transform(items, items + 1, items, Thrice());
}
