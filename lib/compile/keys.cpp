#include "compile/keys.hpp"

#include "compile/embedded.hpp"
#include "compile/options.hpp"
#include "compile/toolchains.hpp"
#include "support/os/environment.hpp"
#include "support/serialize.hpp"
#include "worker/pool.hpp"

namespace hipjit {

void complete_job(Job& job) {
  const Settings settings = Settings::capture();
  job.cache = CacheSettings::from(settings);
  job.toolchain = toolchain_for(job.request.target.platform(), settings, job.cache);
  job.engine = choose_engine(job.toolchain);
  job.takes_shortcuts = environment("HIPJIT_SHORTCUTS") != "off";
  job.working_directory = settings.working_directory();
  job.limits.seconds = settings.quantity("HIPJIT_TIME_LIMIT").value_or(job.limits.seconds);
  job.limits.memory_bytes =
      settings.quantity("HIPJIT_MEMORY_LIMIT").value_or(job.limits.memory_bytes);
}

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

Digest portable_digest(Request request, std::string_view kernels) {
  extract_include_folders(request.options);
  request.name.erase(0, request.name.rfind('/') + 1);
  return digest_of(encode(request, kernels));
}

Digest remote_key(const Job& job) {
  Encoder key;
  key.put(encode(portable_digest(job.request, embedded_headers().digest), embedded_workers().digest,
                 job.engine, job.toolchain.fingerprint, job.takes_shortcuts));
  if (job.request.target.is_cpu()) key.put(processor_features());
  return digest_of(key.take());
}

}  // namespace hipjit
