#include "runtime/struct_checks.hpp"

#include "code_object/elf.hpp"
#include "runtime/arguments.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace hipjit {
namespace {

using detail::StructLayout;
using detail::TypeCode;

constexpr const char* k_answers_symbol = "hipjit_struct_answers";

/// More elements than this are not worth an initialiser each.
constexpr std::size_t k_max_initialisers = 1024;

std::size_t element_count(const StructLayout::Leaf& leaf) {
  return leaf.size / std::max<std::size_t>(1, size_of(leaf.element));
}

/// The macros are those of <hipjit/kernels/platform/common/struct_probe.hpp>.
std::string probe_source(const Export& kernel, std::size_t parameter, const StructLayout& layout) {
  std::string questions, answers;
  Strings initialisers;
  for (std::size_t index = 0; index < layout.leaves.size(); ++index) {
    const StructLayout::Leaf& leaf = layout.leaves[index];
    questions += format("HIPJIT_ASK_FIELD({}, {})\n", index, leaf.path);
    answers += format(", HIPJIT_FIELD_ANSWER({})", index);
    initialisers.resize(std::min(initialisers.size() + element_count(leaf), k_max_initialisers),
                        format("hipjit::probe::Exactly<{}>()", leaf.element));
  }
  return format(
      "\n\n#include <hipjit/kernels/platform/common/struct_probe.hpp>\n"
      "HIPJIT_ASK_PARAMETER({}, {})\n{}HIPJIT_ASK_ORDER({})\n"
      "extern \"C\" {{ __device__ unsigned long long {}[] = {{HIPJIT_ORDER_ANSWER{}}}; }}\n",
      parameter, address_expression(kernel.name), questions, join(initialisers, ", "),
      k_answers_symbol, answers);
}

/// Empty if the compiler cannot be asked.
std::vector<std::uint64_t> ask(const Export& kernel, std::size_t parameter,
                               const StructLayout& layout) {
  if (!kernel.source) return {};
  Request request = *kernel.source;
  request.name_expressions.clear();
  request.source += probe_source(kernel, parameter, layout);
  try {
    const std::shared_ptr<const Artifact> artifact = compile_request(request).artifact;
    if (!artifact->succeeded) throw Error(ErrorKind::compilation, artifact->log);
    const ElfFile code(artifact->code);
    std::vector<std::uint64_t> answers(1 + 3 * layout.leaves.size());
    const ElfFile::Symbol* symbol = code.find_symbol(k_answers_symbol);
    if (symbol == nullptr) fail(ErrorKind::compilation, "the compiler dropped its answers");
    code.contents_of(*symbol).copy(reinterpret_cast<char*>(answers.data()),
                                   answers.size() * sizeof answers[0]);
    return answers;
  } catch (const Error& error) {
    log::warn("the fields of {} were not compared with those that '{}' takes: {}", layout.name,
              kernel.name, error.what());
    return {};
  }
}

std::string describe_field(TypeCode element, std::size_t size, std::size_t offset) {
  const std::size_t count = size / std::max<std::size_t>(1, size_of(element));
  return format("{}{} at offset {}", describe_type(element),
                count == 1 ? "" : format("[{}]", count), offset);
}

// A field that has another name in the kernel is accepted if all types come in the same order.
std::string compare(const StructLayout& layout, const std::vector<std::uint64_t>& answers) {
  if (answers.empty()) return {};
  const bool may_have_same_order = answers[0] != 0;
  const std::uint64_t* answer = &answers[1];
  for (const StructLayout::Leaf& leaf : layout.leaves) {
    const auto [size, offset, element] = std::tie(answer[0], answer[1], answer[2]);
    answer += 3;
    if (size == 0 && !may_have_same_order) {
      return format("the kernel's struct has no field '{}', and other types of fields than {}",
                    leaf.path, layout.name);
    }
    // The host may hold a float4 or a __half as plain numbers, and the other way round.
    const bool is_comparable = !involves_struct(element) && !involves_struct(leaf.element);
    if (size != 0 && (size != leaf.size || offset != leaf.offset ||
                      (is_comparable && element != leaf.element))) {
      return format("the field '{}' of {} is {}, and in the kernel {}", leaf.path, layout.name,
                    describe_field(leaf.element, leaf.size, leaf.offset),
                    describe_field(element, size, offset));
    }
  }
  return {};
}

}  // namespace

const std::string& StructChecks::difference(std::size_t parameter, const StructLayout& layout) {
  const std::pair key(parameter, &layout);
  const std::lock_guard lock(m_mutex);
  if (const auto known = m_differences.find(key); known != m_differences.end())
    return known->second;
  return m_differences[key] = compare(layout, ask(m_kernel, parameter, layout));
}

}  // namespace hipjit
