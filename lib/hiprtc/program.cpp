#include <cstdio>
#include <cstring>
#include <set>

#include "compile/options.hpp"
#include "compile/toolchains.hpp"
#include "deploy/default_compiler.hpp"
#include "hiprtc/application_hiprtc.hpp"
#include "hiprtc/compile.hpp"
#include "hiprtc/handles.hpp"
#include "support/error.hpp"

namespace hipjit {
namespace {

// Lookups ignore a leading & and any space that separates no two words.
std::string canonical_name(std::string_view expression) {
  std::string name;
  for (const std::string& word : split(expression, " \t\r\n")) {
    if (!name.empty() && is_identifier_character(name.back()) && is_identifier_character(word[0]))
      name += ' ';
    name += word;
  }
  return name.starts_with('&') ? name.substr(1) : name;
}

struct Program {
  std::mutex mutex;
  Request request;
  std::set<std::string> expressions;
  std::shared_ptr<const Artifact> artifact = std::make_shared<const Artifact>();
  std::shared_ptr<const Artifact> code_beside_bitcode;
  std::map<std::string, const char*> lowered_names;
  std::set<std::string> name_storage;  ///< Outlives a second compile, as returned names must.

  hiprtcResult compile(Strings options) {
    code_beside_bitcode.reset();
    lowered_names.clear();
    try {
      request.output = asks_for_bitcode(options) ? OutputKind::bitcode : OutputKind::code;
      request.options = std::move(options);
      request.name_expressions.assign(expressions.begin(), expressions.end());
      artifact = compile_for_application(request);
      // Under hipRTC, LLVM runs in the application and prints there.
      if (asks_backend_to_print(request.options)) std::fputs(artifact->log.c_str(), stderr);
    } catch (const Error& error) {
      artifact =
          std::make_shared<const Artifact>(Artifact{.log = format("error: {}\n", error.what())});
    }
    if (!artifact->succeeded) return HIPRTC_ERROR_COMPILATION;
    for (size_t i = 0; i < request.name_expressions.size(); ++i) {
      lowered_names[canonical_name(request.name_expressions[i])] =
          name_storage.insert(artifact->lowered_names[i]).first->c_str();
    }
    return HIPRTC_SUCCESS;
  }

  bool has_bitcode() const { return artifact->succeeded && request.output == OutputKind::bitcode; }

  std::string_view code() {
    if (!has_bitcode()) return artifact->code;
    // HIP 5.2 accepts -fgpu-rdc and still gives a code object, which its clients expect. With no
    // toolchain, there is one if a bundle holds it.
    const Settings settings = settings_for_request();
    const auto toolchain = toolchain_if_any(Platform::amd, settings);
    if (toolchain &&
        (toolchain->hip_version.major == 0 || toolchain->hip_version >= HipVersion{5, 3}))
      return {};
    try {
      Request whole = request;
      whole.options.emplace_back("-fno-gpu-rdc");
      whole.output = OutputKind::code;
      if (!code_beside_bitcode)
        code_beside_bitcode = default_compiler().compile(whole, {}, {}, settings).artifact;
    } catch (const Error&) {
      if (toolchain) throw;
      return {};
    }
    return code_beside_bitcode->code;
  }
};

template <class Use>
hiprtcResult with_program(hiprtcProgram handle, Use use) {
  return with_object<Program>(handle, HIPRTC_ERROR_INVALID_PROGRAM, use);
}

enum class Product : std::uint8_t { log, code, bitcode };

void deliver(std::string_view bytes, size_t* size) { *size = bytes.size(); }
void deliver(std::string_view bytes, char* buffer) { bytes.copy(buffer, bytes.size()); }

template <class Output>
hiprtcResult get(hiprtcProgram handle, Product product, Output* output) {
  if (output == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  return with_program(handle, [&](Program& program) {
    if (product == Product::bitcode && !program.has_bitcode()) return HIPRTC_ERROR_INVALID_PROGRAM;
    if (product == Product::log) deliver(program.artifact->log, output);
    if (product == Product::code) deliver(program.code(), output);
    if (product == Product::bitcode) deliver(program.artifact->code, output);
    return HIPRTC_SUCCESS;
  });
}

bool is_empty(const char* string) { return string == nullptr || *string == '\0'; }

bool is_string_array(int count, const char* const* strings) {
  return count == 0 || (count > 0 && strings != nullptr &&
                        std::find(strings, strings + count, nullptr) == strings + count);
}

}  // namespace
}  // namespace hipjit

using hipjit::Product;
using hipjit::Program;

hiprtcResult hiprtcCreateProgram(hiprtcProgram* program, const char* source, const char* name,
                                 int header_count, const char* const* header_texts,
                                 const char* const* header_names) {
  if (program == nullptr) return HIPRTC_ERROR_INVALID_PROGRAM;
  if (hipjit::is_empty(source) || !hipjit::is_string_array(header_count, header_texts) ||
      !hipjit::is_string_array(header_count, header_names)) {
    return HIPRTC_ERROR_INVALID_INPUT;
  }
  return hipjit::guarded([&] {
    auto created = std::make_shared<Program>();
    created->request.source = source;
    created->request.name = name == nullptr ? "" : name;
    for (int i = 0; i < header_count; ++i) {
      if (hipjit::is_empty(header_names[i]) || hipjit::is_empty(header_texts[i]))
        return HIPRTC_ERROR_INVALID_INPUT;
      created->request.headers.push_back({header_names[i], header_texts[i]});
    }
    *program = static_cast<hiprtcProgram>(hipjit::Handles<Program>::add(std::move(created)));
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram* program) {
  if (program == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  return *program == nullptr || hipjit::Handles<Program>::remove(*program)
             ? HIPRTC_SUCCESS
             : HIPRTC_ERROR_INVALID_PROGRAM;
}

hiprtcResult hiprtcAddNameExpression(hiprtcProgram program, const char* expression) {
  if (hipjit::is_empty(expression)) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::with_program(program, [&](Program& self) {
    self.expressions.insert(expression);
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count,
                                  const char* const* options) {
  if (!hipjit::is_string_array(option_count, options)) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::with_program(
      program, [&](Program& self) { return self.compile({options, options + option_count}); });
}

hiprtcResult hiprtcGetLoweredName(hiprtcProgram program, const char* expression,
                                  const char** lowered_name) {
  if (hipjit::is_empty(expression) || lowered_name == nullptr) return HIPRTC_ERROR_INVALID_INPUT;
  return hipjit::with_program(program, [&](Program& self) {
    const auto found = self.lowered_names.find(hipjit::canonical_name(expression));
    if (found == self.lowered_names.end()) return HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *lowered_name = found->second;
    return HIPRTC_SUCCESS;
  });
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t* size) {
  return get(program, Product::log, size);
}
hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char* log) {
  return get(program, Product::log, log);
}
hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t* size) {
  return get(program, Product::code, size);
}
hiprtcResult hiprtcGetCode(hiprtcProgram program, char* code) {
  return get(program, Product::code, code);
}
hiprtcResult hiprtcGetBitcodeSize(hiprtcProgram program, size_t* size) {
  return get(program, Product::bitcode, size);
}
hiprtcResult hiprtcGetBitcode(hiprtcProgram program, char* bitcode) {
  return get(program, Product::bitcode, bitcode);
}
