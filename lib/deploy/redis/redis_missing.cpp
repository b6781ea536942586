// Stands in for redis.cpp where hiredis is not installed.
#include "deploy/redis/redis.hpp"
#include "support/error.hpp"

namespace hipjit {

void Redis::require_support() {
  fail(ErrorKind::invalid_argument,
       "HIPJIT_REMOTE is set, but this hipjit was built without hiredis; install it (Debian: "
       "libhiredis-dev) and rebuild");
}

Redis::Redis(const RedisAddress& /*address*/, Deadline /*deadline*/) { require_support(); }

Redis::Answer Redis::call(std::initializer_list<std::string_view> /*command*/,
                          Deadline /*deadline*/) {
  require_support();
  return {};
}

}  // namespace hipjit
