#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hipjit {

/// A bounds-checked view of a little-endian ELF64 image, which must outlive it.
/// A malformed image throws. The numeric fields take the constants of <elf.h>.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    std::string_view contents;
    std::uint32_t type, link, info;
    std::uint64_t address, size;
  };
  struct Symbol {
    std::string_view name;
    std::uint64_t value, size;
    std::uint16_t section;
    std::uint8_t type, binding, other;
  };
  struct Relocation {
    std::uint64_t offset;
    std::uint32_t symbol;  ///< Index into symbols().
    std::int64_t addend;
  };

  explicit ElfFile(std::string_view image);

  static bool has_magic(std::string_view image) { return image.starts_with("\177ELF"); }

  std::uint16_t machine() const { return m_machine; }
  std::uint32_t flags() const { return m_flags; }
  std::uint8_t abi_version() const { return m_abi_version; }
  const std::vector<Section>& sections() const { return m_sections; }

  /// The full symbol table, or the dynamic one if the image is stripped.
  const std::vector<Symbol>& symbols() const { return m_symbols; }
  const Symbol* find_symbol(std::string_view name) const;

  /// The initial bytes of a defined symbol; empty if they are not stored.
  std::string_view contents_of(const Symbol& symbol) const;

  /// In a relocatable object, the relocations that apply to one section.
  std::vector<Relocation> relocations_in(std::uint16_t section) const;

  /// The descriptor of the first note with this owner and type.
  std::optional<std::string_view> find_note(std::string_view owner, std::uint32_t type) const;

 private:
  std::uint16_t m_machine;
  std::uint32_t m_flags;
  std::uint8_t m_abi_version;
  std::vector<Section> m_sections;
  std::vector<Symbol> m_symbols;
};

/// A note as it is stored in a section.
std::string make_note(std::string_view owner, std::uint32_t type, std::string_view descriptor);

/// Gives a section of a relocatable object new contents.
void replace_section(std::string& object, std::string_view name, std::string_view contents);

}  // namespace hipjit
