#include "engines/clang/code_cache.hpp"

#include "cache/disk_store.hpp"
#include "engines/tracing/file_trace.hpp"
#include "support/serialize.hpp"

namespace hipjit {

CodeCache::CodeCache(const Job& job, const std::string& build)
    : m_settings(job.cache),
      m_scope(encode(std::string_view("code"), build, job.engine, job.toolchain.fingerprint)) {}

std::shared_ptr<const Entry> CodeCache::get(std::string_view input) const {
  const Untraced untraced;
  return m_settings.enabled ? DiskStore(m_settings).get_current(key_for(input)) : nullptr;
}

void CodeCache::put(std::string_view input, Entry entry) const {
  const Untraced untraced;
  if (m_settings.enabled)
    DiskStore(m_settings).put(key_for(input), std::make_shared<const Entry>(std::move(entry)));
}

Digest CodeCache::key_for(std::string_view input) const {
  return digest_of(encode(m_scope, digest_of(input)));
}

}  // namespace hipjit
