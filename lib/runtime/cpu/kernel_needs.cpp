#include "runtime/cpu/kernel_needs.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "code_object/kernel_symbols.hpp"
#include "support/text.hpp"

namespace hipjit::cpu {
namespace {

using Symbol = ElfFile::Symbol;

std::uint64_t take_uleb128(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) break;
  }
  return value;
}

/// The prelude's own thread-local variables are no shared memory, nor is the dynamic kind's symbol.
bool is_static_shared_variable(const Symbol& symbol) {
  return symbol.type == STT_TLS && symbol.section != SHN_UNDEF &&
         !symbol.name.starts_with("_ZN6hipjit3cpu") && symbol.name != k_cpu_paths_symbol;
}

// A local function is named by its section, and a call's displacement counts from its own end.
const Symbol* target_of(const ElfFile& code, const ElfFile::Relocation& relocation) {
  const Symbol& named = code.symbols()[relocation.symbol];
  if (named.type != STT_SECTION) return &named;
  const std::uint64_t address = named.value + relocation.addend + sizeof(std::int32_t);
  const auto found = std::ranges::find_if(code.symbols(), [&](const Symbol& symbol) {
    return symbol.type == STT_FUNC && symbol.value == address;
  });
  return found == code.symbols().end() ? &named : &*found;
}

void add_reachable(const ElfFile& code, const Symbol& symbol, std::set<const Symbol*>& reached) {
  if (!reached.insert(&symbol).second || symbol.type != STT_FUNC || symbol.size == 0) return;
  for (const ElfFile::Relocation& relocation : code.relocations_in(symbol.section)) {
    if (relocation.offset - symbol.value < symbol.size)
      add_reachable(code, *target_of(code, relocation), reached);
  }
}

}  // namespace

// LLVM's .stack_sizes holds, for each function, its 64-bit address and its frame's size as ULEB128.
std::size_t frame_bytes(const ElfFile& code, const Symbol* function) {
  std::size_t total = 0;
  for (const ElfFile::Section& section : code.sections()) {
    if (section.name != ".stack_sizes") continue;
    std::uint64_t address = 0;
    for (std::string_view rest = section.contents; rest.size() > sizeof address;) {
      std::memcpy(&address, rest.data(), sizeof address);
      rest.remove_prefix(sizeof address);
      const std::uint64_t size = take_uleb128(rest);
      if (function == nullptr || function->value == address) total += size;
    }
  }
  return total;
}

std::size_t static_shared_bytes(const ElfFile& code, const Symbol& function) {
  std::set<const Symbol*> reached;
  add_reachable(code, function, reached);
  std::size_t total = 0;
  for (const Symbol* symbol : reached) {
    if (is_static_shared_variable(*symbol)) total += symbol->size;
  }
  return total;
}

std::optional<unsigned> launch_bound(const ElfFile& code, const Symbol& entry) {
  const Symbol* symbol = code.find_symbol(std::string(entry.name).append(k_cpu_bound_suffix));
  unsigned threads = 0;
  if (symbol != nullptr)
    code.contents_of(*symbol).copy(reinterpret_cast<char*>(&threads), sizeof threads);
  return threads == 0 ? std::nullopt : std::optional(threads);
}

}  // namespace hipjit::cpu
