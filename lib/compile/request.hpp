// What goes into a compile and what comes out. Both are plain values, shared immutably.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "support/text.hpp"
#include "target/target.hpp"

namespace hipjit {

struct NamedText {
  std::string name;
  std::string text;

  static auto fields(auto& self) { return std::tie(self.name, self.text); }
};

enum class OutputKind : std::uint8_t {
  code,      ///< A loadable ELF file: AMD code object, cubin, or host shared object.
  bitcode,   ///< LLVM bitcode, for linking later.
  assembly,  ///< AMD or host assembly, or PTX.
};

/// The most source, with its supplied headers, or link input that one request may hold.
constexpr std::uint64_t k_most_request_bytes = std::uint64_t{256} << 20;

struct Request {
  std::string source;
  std::string name;  ///< The source's file name in diagnostics.
  std::vector<NamedText> headers;
  Strings options;           ///< In hipRTC's, Clang's or NVRTC's spelling; no architecture.
  Strings name_expressions;  ///< Kernels and variables to instantiate and find the symbols of.
  Target target;
  OutputKind output = OutputKind::code;
  std::vector<NamedText> link_inputs;  ///< If any, these are linked and `source` is unused.

  static auto fields(auto& self) {
    return std::tie(self.source, self.name, self.headers, self.options, self.name_expressions,
                    self.target, self.output, self.link_inputs);
  }
};

struct Artifact {
  bool succeeded = false;
  std::string code;
  std::string log;        ///< Warnings, or why it failed.
  Strings lowered_names;  ///< One symbol for each name expression, in their order.

  static auto fields(auto& self) {
    return std::tie(self.succeeded, self.code, self.log, self.lowered_names);
  }
};

/// A name expression as a pointer: with an `&`, unless it has one or is a cast.
inline std::string address_expression(std::string_view name) {
  name = trim(name);
  const bool is_address = name.starts_with('&') || name.starts_with('(') || name.ends_with(')');
  return (is_address ? "" : "&") + std::string(name);
}

}  // namespace hipjit
