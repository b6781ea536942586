#include "compile/compiler.hpp"

namespace hipjit {

std::string_view describe(Origin origin) {
  constexpr std::string_view k_words[] = {"compiled",   "memory hit", "disk hit",
                                          "bundle hit", "server hit", "remote hit"};
  return k_words[static_cast<int>(origin)];
}

Compilation Compilation::of(Reply reply, Origin origin) {
  return {std::make_shared<const Artifact>(std::move(reply.artifact)), origin,
          std::make_shared<const Dependencies>(std::move(reply.dependencies)), reply.cacheable};
}

Compilation Compiler::compile(const Request& request, const std::stop_token& stop,
                              const Provenance& provenance, const Settings& settings) const {
  Query query{{request}, provenance, settings, stop};
  return Sources(m_sources).ask(query);
}

}  // namespace hipjit
