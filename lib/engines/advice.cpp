#include "engines/advice.hpp"

#include <numeric>

#include "support/format.hpp"
#include "support/os/process.hpp"
#include "syntax/diagnostics.hpp"

namespace hipjit {
namespace {

struct Replacement {
  std::string_view ptx;
  std::string_view portable;
};

constexpr Replacement k_ptx_replacements[] = {
    {"ld.global.nc", "__ldg(p)"},
    {"ld.volatile", "a load through a volatile pointer"},
    {"st.volatile", "a store through a volatile pointer"},
    {"ld.global", "a plain load"},
    {"st.global", "a plain store"},
    {"laneid", "__lane_id()"},
    {"lanemask_lt", "(1ull << __lane_id()) - 1"},
    {"%clock", "clock64()"},
    {"%smid", "__smid()"},
    {"%tid.", "threadIdx"},
    {"%ctaid.", "blockIdx"},
    {"shfl.", "__shfl, __shfl_up, __shfl_down or __shfl_xor"},
    {"vote.", "__ballot, __any or __all"},
    {"activemask.", "__ballot(1)"},
    {"bar.sync", "__syncthreads()"},
    {"bar.warp.sync", "__syncwarp()"},
    {"membar.", "__threadfence()"},
    {"atom.", "atomicAdd, atomicCAS and the like"},
    {"red.global", "atomicAdd and the like"},
    {"bfe.", "shifts and masks"},
    {"bfi.", "shifts and masks"},
    {"prmt.", "__byte_perm"},
    {"popc.", "__popc"},
    {"brev.", "__brev"},
    {"clz.", "__clz"},
    {"mul.hi", "__umulhi"},
    {"fma.rn", "fma"},
    {"rsqrt.approx", "rsqrtf"},
    {"ex2.approx", "exp2f"},
    {"lg2.approx", "__log2f"},
    {"rcp.approx", "__frcp_rn"},
    {"cvt.rn.f16", "__float2half"},
    {"cvt.f32.f16", "__half2float"},
    {"mov.b32", "memcpy, or shifts"},
    {"mov.b64", "memcpy, or shifts"},
    {"trap;", "__builtin_trap()"},
};

// PTX names a type after a dot; AMD's instructions use an underscore.
constexpr std::string_view k_ptx_marks =
    ".u16 .u32 .u64 .s32 .s64 .b16 .b32 .b64 .f16 .f32 .f64 .pred .sync .aligned cp.async";

// The log, and the source around each line of the program that it names: a statement may span
// lines.
std::string text_near_errors(const std::string& log, const Diagnostics& errors,
                             const Request& request) {
  std::string near = log;
  std::string_view source = request.source;
  Strings lines;
  while (!source.empty()) lines.emplace_back(take_line(source));
  for (size_t number = 1; number <= lines.size(); ++number) {
    if (!contains(lines[number - 1], "asm")) continue;
    std::string statement;
    bool is_named = false;
    for (size_t at = number; at <= lines.size() && !trim(statement).ends_with(");"); ++at) {
      statement += lines[at - 1];
      is_named = is_named || std::ranges::count(errors, at, &Diagnostic::line) > 0;
    }
    if (is_named) near += statement;
  }
  return near;
}

bool any_says(const Diagnostics& errors, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(errors, [&](const Diagnostic& error) {
    return std::ranges::any_of(phrases,
                               [&](auto phrase) { return contains(error.message, phrase); });
  });
}

std::string ptx_advice(const std::string& log, const Diagnostics& errors, const Job& job) {
  if (!any_says(errors, {"in asm", "inline asm", "invalid instruction"}) &&
      std::ranges::count(errors, "<inline asm>", &Diagnostic::file) == 0)
    return {};
  const std::string near = text_near_errors(log, errors, job.request);
  const auto* known = std::ranges::find_if(k_ptx_replacements, [&](const Replacement& replacement) {
    return contains(near, replacement.ptx);
  });
  const bool is_known = known != std::end(k_ptx_replacements);
  if (!is_known && std::ranges::none_of(split(k_ptx_marks, " "),
                                        [&](auto& mark) { return contains(near, mark); }))
    return {};
  return format("note: this inline assembly is PTX, which only NVIDIA GPUs run; {}\n",
                is_known
                    ? format("the portable replacement for '{}' is {}", known->ptx, known->portable)
                    : "write it in HIP, or keep it under #ifdef __HIP_PLATFORM_NVIDIA__");
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

std::string architecture_advice(const Diagnostics& errors, const Job& job) {
  const Toolchain& toolchain = job.toolchain;
  const bool about_target = any_says(errors, {"invalid target ID", "gpu architecture"});
  if (toolchain.clang.empty() || !about_target) return {};
  const Target& target = job.request.target;

  const std::string processor = target.processor().substr(0, 64);
  Strings supported = split(output_of({{toolchain.clang, "--target=amdgcn-amd-amdhsa", "-nogpulib",
                                        "--print-supported-cpus"}}),
                            " \t\n");
  std::erase_if(supported, [](const std::string& name) { return !name.starts_with("gfx"); });
  if (has(supported, processor)) {
    return format(
        "note: {} exists, but not with the features in '{}'; only some processors take :xnack or "
        ":sramecc, each with + or -\n",
        processor, target);
  }
  if (find_architecture(processor) != nullptr) {
    return format(
        "note: the toolchain chosen by {} ({}) is too old for {}; point HIP_PATH at a newer ROCm\n",
        toolchain.location.reason, toolchain.clang_version, processor);
  }
  std::ranges::stable_sort(supported, {},
                           [&](const std::string& name) { return edit_distance(processor, name); });
  const auto is_far = [&](const std::string& name) {
    return edit_distance(processor, name) > edit_distance(processor, supported[0]);
  };
  supported.erase(std::ranges::find_if(supported, is_far), supported.end());
  return format("note: this toolchain knows no processor '{}'; the nearest are {}\n", processor,
                join(supported, ", "));
}

}  // namespace

std::string with_advice(std::string log, const Job& job) {
  if (log.empty()) log = "error: the compiler failed without saying why\n";
  const Platform platform = job.request.target.platform();
  if (platform == Platform::nvidia) return log;
  Diagnostics errors = parse_clang_log(log);
  std::erase_if(errors, [](const Diagnostic& each) { return !each.is_error(); });
  return log + ptx_advice(log, errors, job) +
         (platform == Platform::amd ? architecture_advice(errors, job) : "");
}

}  // namespace hipjit
