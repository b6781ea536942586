#include "compile/keys.hpp"

#include "compile/embedded.hpp"
#include "compile/options.hpp"
#include "support/os/environment.hpp"
#include "support/serialize.hpp"

namespace hipjit {

Digest request_digest(const Request& request) {
  return digest_of(encode(request, embedded_headers().digest));
}

Digest environment_digest(const Job& job) {
  const Toolchain& toolchain = job.toolchain;
  Encoder key;
  key.put(encode(embedded_workers().digest, job.engine, toolchain.fingerprint, toolchain.clang,
                 toolchain.include_folder, job.takes_shortcuts));
  if (names_relative_path(job.request.options)) key.put(job.working_directory);
  if (job.request.target.is_cpu()) key.put(processor_features());
  return digest_of(key.take());
}

Digest cache_key(const Job& job) {
  return digest_of(encode(request_digest(job.request), environment_digest(job)));
}

}  // namespace hipjit
