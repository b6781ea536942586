#include "runtime/program.hpp"

#include <cstring>
#include <map>
#include <set>

#include "runtime/entry_points.hpp"
#include "runtime/names.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

std::string signature_symbol(std::size_t index) { return format("hipjit_signature_{}", index); }

Request with_reflection(Request request, const Strings& names) {
  request.name_expressions = names;
  if (names.empty()) return request;
  request.source += "\n\n#include <hipjit/portable/parameter.hpp>\n#line 1 \"name expressions\"\n";
  for (std::size_t index = 0; index < names.size(); ++index) {
    request.source += format(
        "extern \"C\" {{ __device__ hipjit::detail::SignatureOf<decltype({})>::Codes {}; }}\n",
        address_expression(names[index]), signature_symbol(index));
    const std::string entry = entry_point(names[index], request.target);
    if (entry != names[index]) request.name_expressions.push_back(entry);
  }
  return request;
}

std::vector<Export> read_exports(const Artifact& artifact, const Strings& names) {
  const ElfFile code(artifact.code);
  std::map<std::string_view, const ElfFile::Symbol*> symbols;
  for (const ElfFile::Symbol& symbol : code.symbols()) symbols[symbol.name] = &symbol;
  const std::size_t first_entry = artifact.lowered_names.size() - names.size();
  std::vector<Export> exports;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto signature = symbols.find(signature_symbol(index));
    std::string_view bytes;
    if (signature != symbols.end()) bytes = code.contents_of(*signature->second);
    if (bytes.size() < sizeof(detail::TypeCode)) {
      fail(ErrorKind::compilation, "the compiler dropped the description of '{}'", names[index]);
    }
    Export& item = exports.emplace_back(Export{names[index], artifact.lowered_names[index]});
    item.types.resize(bytes.size() / sizeof(detail::TypeCode));
    std::memcpy(item.types.data(), bytes.data(), item.types.size() * sizeof(detail::TypeCode));
    if (item.types[0] == detail::k_code_null) {
      item.types.erase(item.types.begin());
      item.entry = artifact.lowered_names[first_entry + index];
    }
  }
  return exports;
}

/// `names`, then those of `more` that are new and occur only once: the others are overloaded.
Strings extended(Strings names, const Strings& more) {
  std::multiset<std::string> keys;
  for (const std::string& name : names) keys.insert(lookup_key(name));
  for (const std::string& name : more) keys.insert(lookup_key(name));
  for (const std::string& name : more) {
    if (keys.count(lookup_key(name)) == 1) names.push_back(name);
  }
  return names;
}

class Builder {
 public:
  Builder(const Request& request, const std::stop_token& stop, const Compiler& compiler)
      : m_request(request), m_stop(stop), m_compiler(compiler) {}

  Program build() {
    const Strings& listed = m_request.name_expressions;
    Strings names = extended(listed, guess_kernels(m_request.source));
    if (!try_exporting(names)) {
      // The user's own request decides whether this is an error, and gives the plainest log.
      m_program.artifact = compile(m_request);
      if (!m_program.artifact->succeeded) fail_with_log(*m_program.artifact);
      names = listed;
      if (!try_exporting(names)) fail_with_log(*m_latest);
    }
    const Strings complete = extended(names, unexported_kernels());
    // If that fails, a kernel cannot be named from outside. The others still work.
    if (complete.size() > names.size() && !try_exporting(complete)) {
      m_program.export_failure = m_latest->log;
    }
    return std::move(m_program);
  }

 private:
  [[noreturn]] static void fail_with_log(const Artifact& artifact) {
    throw Error(ErrorKind::compilation, artifact.log);
  }

  std::shared_ptr<const Artifact> compile(const Request& request) {
    const Compilation compilation =
        m_compiler.compile(request, m_stop, {Author::program, &m_request});
    if (compilation.origin == Origin::engine) m_program.was_cached = false;
    if (compilation.artifact->succeeded) m_program.dependencies = compilation.dependencies;
    return m_latest = compilation.artifact;
  }

  bool try_exporting(const Strings& names) {
    const auto artifact = compile(with_reflection(m_request, names));
    if (!artifact->succeeded) return false;
    m_program.artifact = artifact;
    m_program.exports = read_exports(*artifact, names);
    return true;
  }

  Strings unexported_kernels() const {
    std::set<std::string_view> exported;
    for (const Export& item : m_program.exports) exported.insert(item.symbol);
    Strings names;
    const ElfFile code(m_program.artifact->code);
    for (const std::string& symbol : kernel_symbols(code, m_request.target.platform())) {
      if (!exported.contains(symbol)) names.push_back(source_name(symbol));
    }
    return names;
  }

  const Request& m_request;
  const std::stop_token& m_stop;
  const Compiler& m_compiler;
  Program m_program;
  std::shared_ptr<const Artifact> m_latest;
};

}  // namespace

Program build_program(const Request& request, const std::stop_token& stop,
                      const Compiler& compiler) {
  return Builder(request, stop, compiler).build();
}

}  // namespace hipjit
