#include "engines/prelude_choice.hpp"

#include "support/format.hpp"

namespace hipjit {
namespace {

struct Extra {
  std::string_view evidence;  ///< Part of an error's message.
  std::string_view header;
};

// For names that are undeclared.
constexpr Extra k_type_extras[] = {
    {"half", "hip/hip_fp16.h"},
    {"bfloat16", "hip/hip_bf16.h"},
    {"Complex", "hip/hip_complex.h"},
    {"bf16", "hipjit/kernels/platform/common/builtin_floats.hpp"},
    {"_Float16", "hipjit/kernels/platform/common/builtin_floats.hpp"},
};

// For macros that are undeclared. Clang has them all in one header, which defines no type.
constexpr std::string_view k_clang_macros = "hipjit/kernels/platform/amd/extras/limits.hpp";
constexpr Extra k_macro_extras[] = {
    {"M_", "cmath"},       {"HUGE_VAL", "cmath"},   {"FLT_", "cfloat"},      {"DBL_", "cfloat"},
    {"_MAX", "climits"},   {"_MIN", "climits"},     {"CHAR_BIT", "climits"}, {"INT32_", "cstdint"},
    {"INT64_", "cstdint"}, {"SIZE_MAX", "cstdint"}, {"offsetof", "cstddef"},
};

constexpr Extra k_nvidia_extras[] = {
    {"no operator ", "hipjit/kernels/platform/nvidia/vector_types.hpp"},
    {"function \"atomic", "hipjit/kernels/platform/nvidia/atomics.hpp"},
    {"function \"unsafeAtomic", "hipjit/kernels/platform/nvidia/atomics.hpp"},
};

bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) { return contains(message, phrase); });
}

std::string_view first_quoted_name(std::string_view message) {
  const std::size_t quote = message.find_first_of("'\"");
  return quote == std::string_view::npos ? "" : leading_identifier(message.substr(quote + 1));
}

/// `excerpt` starts with a line of source and the line that points into it.
std::string_view name_at_caret(std::string_view excerpt) {
  const std::string_view source = take_line(excerpt);
  return leading_identifier(source.substr(std::min(take_line(excerpt).find('^'), source.size())));
}

}  // namespace

std::string platform_prelude(Platform platform, const PreludeChoice& choice) {
  std::string lines;
  for (const std::string& name : choice.hidden_types)
    lines += format("#define {0} __hipjit_{0}\n", name);
  lines += format("#include <hipjit/kernels/platform/{}/prelude.hpp>\n",
                  platform == Platform::cpu ? "cpu" : "nvidia");
  for (const std::string& name : choice.hidden_types) lines += format("#undef {}\n", name);
  return lines;
}

PreludeChoice mend_platform_prelude(Platform platform, PreludeChoice choice, std::string_view log) {
  std::string_view redefined;  // By the latest error. Clang names the other place in a later note.
  while (!log.empty()) {
    const std::string_view line = take_line(log);
    if (const std::size_t at = line.find(": error: "); at != std::string_view::npos) {
      const std::string_view message = line.substr(at);
      const bool is_clash = mentions(message, {"redefinition", "redeclaration", "conflicting types",
                                               "already been defined", "follows non-"});
      redefined = is_clash ? first_quoted_name(message) : "";
      if (contains(message, "redefinition with different types")) redefined = name_at_caret(log);
      if (mentions(message, {"undeclared identifier", "unknown type name", "is undefined",
                             "not supported on this target", "is not allowed"})) {
        for (const Extra& extra : k_type_extras) {
          if (contains(message, extra.evidence)) choice.extras.emplace(extra.header);
        }
        for (const Extra& extra : k_macro_extras) {
          if (contains(message, extra.evidence))
            choice.extras.emplace(platform == Platform::cpu ? k_clang_macros : extra.header);
        }
      }
      if (contains(message, "no matching 'operator new'")) choice.extras.emplace("new");
      for (const Extra& extra : k_nvidia_extras) {
        if (platform == Platform::nvidia && contains(message, extra.evidence))
          choice.extras.emplace(extra.header);
      }
    }
    if (!redefined.empty() && contains(line, "hipjit/kernels/platform/"))
      choice.hidden_types.emplace(redefined);
  }
  return choice;
}

}  // namespace hipjit
