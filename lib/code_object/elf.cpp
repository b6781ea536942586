#include "code_object/elf.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "support/error.hpp"

namespace hipjit {
namespace {

[[noreturn]] void fail_malformed() {
  fail(ErrorKind::invalid_argument, "not a well-formed 64-bit ELF file");
}

std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) fail_malformed();
  return bytes.substr(offset, size);
}

template <class Record>
Record record_at(std::string_view bytes, std::uint64_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

std::string_view string_at(std::string_view table, std::uint64_t offset) {
  if (offset > table.size()) fail_malformed();
  return table.substr(offset, table.find('\0', offset) - offset);
}

std::uint64_t padded_to_word(std::uint64_t size) { return (size + 3) / 4 * 4; }

}  // namespace

ElfFile::ElfFile(std::string_view image) {
  const auto header = record_at<Elf64_Ehdr>(image, 0);
  if (!has_magic(image) || header.e_ident[EI_CLASS] != ELFCLASS64) fail_malformed();
  m_machine = header.e_machine;
  m_flags = header.e_flags;
  m_abi_version = header.e_ident[EI_ABIVERSION];

  const auto section_header = [&](size_t index) {
    return record_at<Elf64_Shdr>(image, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto contents = [&](const Elf64_Shdr& section) {
    return section.sh_type == SHT_NOBITS ? "" : slice(image, section.sh_offset, section.sh_size);
  };
  const std::string_view section_names = contents(section_header(header.e_shstrndx));
  for (size_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr section = section_header(index);
    m_sections.push_back({string_at(section_names, section.sh_name), contents(section),
                          section.sh_type, section.sh_link, section.sh_info, section.sh_addr,
                          section.sh_size});
  }

  auto table = std::ranges::find(m_sections, std::uint32_t{SHT_SYMTAB}, &Section::type);
  if (table == m_sections.end()) {
    table = std::ranges::find(m_sections, std::uint32_t{SHT_DYNSYM}, &Section::type);
  }
  if (table == m_sections.end()) return;
  const std::string_view names = contents(section_header(table->link));
  for (size_t offset = 0; offset < table->contents.size(); offset += sizeof(Elf64_Sym)) {
    const auto symbol = record_at<Elf64_Sym>(table->contents, offset);
    m_symbols.push_back({string_at(names, symbol.st_name), symbol.st_value, symbol.st_size,
                         symbol.st_shndx, static_cast<std::uint8_t>(ELF64_ST_TYPE(symbol.st_info)),
                         static_cast<std::uint8_t>(ELF64_ST_BIND(symbol.st_info)),
                         symbol.st_other});
  }
}

const ElfFile::Symbol* ElfFile::find_symbol(std::string_view name) const {
  const auto found = std::ranges::find(m_symbols, name, &Symbol::name);
  return found == m_symbols.end() ? nullptr : &*found;
}

std::string_view ElfFile::contents_of(const Symbol& symbol) const {
  if (symbol.section == SHN_UNDEF || symbol.section >= m_sections.size()) return {};
  const Section& section = m_sections[symbol.section];
  if (section.type == SHT_NOBITS) return {};
  return slice(section.contents, symbol.value - section.address, symbol.size);
}

std::vector<ElfFile::Relocation> ElfFile::relocations_in(std::uint16_t section) const {
  std::vector<Relocation> relocations;
  for (const Section& table : m_sections) {
    if (table.type != SHT_RELA || table.info != section) continue;
    for (size_t offset = 0; offset < table.contents.size(); offset += sizeof(Elf64_Rela)) {
      const auto entry = record_at<Elf64_Rela>(table.contents, offset);
      const auto symbol = static_cast<std::uint32_t>(ELF64_R_SYM(entry.r_info));
      if (symbol >= m_symbols.size()) fail_malformed();
      relocations.push_back({entry.r_offset, symbol, entry.r_addend});
    }
  }
  return relocations;
}

std::optional<std::string_view> ElfFile::find_note(std::string_view owner,
                                                   std::uint32_t type) const {
  for (const Section& section : m_sections) {
    if (section.type != SHT_NOTE) continue;
    for (std::uint64_t offset = 0; offset < section.contents.size();) {
      const auto note = record_at<Elf64_Nhdr>(section.contents, offset);
      const std::string_view name = slice(section.contents, offset + sizeof note, note.n_namesz);
      offset += sizeof note + padded_to_word(note.n_namesz);
      if (note.n_type == type && string_at(name, 0) == owner) {
        return slice(section.contents, offset, note.n_descsz);
      }
      offset += padded_to_word(note.n_descsz);
    }
  }
  return std::nullopt;
}

std::string make_note(std::string_view owner, std::uint32_t type, std::string_view descriptor) {
  const Elf64_Nhdr header{static_cast<Elf64_Word>(owner.size() + 1),
                          static_cast<Elf64_Word>(descriptor.size()), type};
  std::string note(reinterpret_cast<const char*>(&header), sizeof header);
  note.append(owner).resize(padded_to_word(sizeof header + header.n_namesz));
  note.append(descriptor);
  note.resize(padded_to_word(note.size()));
  return note;
}

void replace_section(std::string& object, std::string_view name, std::string_view contents) {
  const ElfFile file(object);
  const auto index =
      std::ranges::find(file.sections(), name, &ElfFile::Section::name) - file.sections().begin();
  if (index == std::ssize(file.sections())) fail_malformed();
  const std::uint64_t place = record_at<Elf64_Ehdr>(object, 0).e_shoff + index * sizeof(Elf64_Shdr);
  auto section = record_at<Elf64_Shdr>(object, place);
  section.sh_offset = padded_to_word(object.size());
  section.sh_size = contents.size();
  std::memcpy(&object[place], &section, sizeof section);
  object.resize(section.sh_offset);
  object.append(contents);
}

}  // namespace hipjit
