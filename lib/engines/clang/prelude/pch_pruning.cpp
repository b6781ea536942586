// The container is LLVM's bitstream: https://llvm.org/docs/BitCodeFormat.html
#include "engines/clang/prelude/pch_pruning.hpp"

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace hipjit {
namespace {

constexpr std::uint64_t k_ast_block = 8;
constexpr unsigned k_code_width = 6;

enum Id : std::uint8_t {
  end_block,
  enter_block,
  define_abbreviation,
  plain_record,
  first_abbreviation
};
enum Encoding : std::uint8_t { literal, fixed, variable, array, char6, blob };

struct Operand {
  std::uint64_t encoding;
  unsigned width;
};

/// Throws std::out_of_range past the end.
class Bitstream {
 public:
  explicit Bitstream(const std::string& bytes) : m_bytes(bytes) {}

  std::uint64_t position() const { return m_bit; }

  std::uint64_t fixed_width(unsigned width) {
    std::uint64_t value = 0;
    for (unsigned i = 0; i < width; ++i, ++m_bit) {
      value |= static_cast<std::uint64_t>((m_bytes.at(m_bit / 8) >> (m_bit % 8)) & 1) << (i % 64);
    }
    return value;
  }

  std::uint64_t variable_width(unsigned width) {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += width - 1) {
      value |= fixed_width(width - 1) << (shift % 64);
      if (fixed_width(1) == 0) return value;
    }
  }

  void skip_aligned(std::uint64_t bits) {
    if (bits / 8 > m_bytes.size()) throw std::out_of_range("a length exceeds the stream");
    m_bit = ((m_bit + 31) / 32 * 32 + bits + 31) / 32 * 32;
  }

 private:
  const std::string& m_bytes;
  std::uint64_t m_bit = 0;
};

// Reads a block's header. Enters the block and returns its ID width if it is `wanted`; else skips
// it.
unsigned enter_if(Bitstream& stream, std::uint64_t wanted) {
  const std::uint64_t block = stream.variable_width(8);
  const std::uint64_t id_width = stream.variable_width(4);
  stream.skip_aligned(0);
  const std::uint64_t words = stream.fixed_width(32);
  if (block == wanted) return id_width;
  stream.skip_aligned(words * 32);
  return 0;
}

std::vector<Operand> read_abbreviation(Bitstream& stream) {
  std::vector<Operand> operands;
  for (std::uint64_t count = stream.variable_width(5); count > 0; --count) {
    const std::uint64_t encoding =
        stream.fixed_width(1) != 0 ? std::uint64_t{literal} : stream.fixed_width(3);
    if (encoding == literal) stream.variable_width(8);
    const bool has_width = encoding == fixed || encoding == variable;
    operands.push_back({encoding, has_width ? static_cast<unsigned>(stream.variable_width(5)) : 0});
  }
  return operands;
}

void skip_scalar(Bitstream& stream, const Operand& operand) {
  if (operand.encoding == variable && operand.width > 0) stream.variable_width(operand.width);
  if (operand.encoding == fixed) stream.fixed_width(operand.width);
  if (operand.encoding == char6) stream.fixed_width(6);
}

void skip_record(Bitstream& stream, const std::vector<Operand>& operands) {
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].encoding == blob) {
      stream.skip_aligned(stream.variable_width(6) * 8);
    } else if (operands[i].encoding == array) {
      const Operand& element = operands.at(++i);
      for (std::uint64_t count = stream.variable_width(6); count > 0; --count) {
        const std::uint64_t before = stream.position();
        skip_scalar(stream, element);
        if (stream.position() == before) break;  // The rest take no room either.
      }
    } else {
      skip_scalar(stream, operands[i]);
    }
  }
}

// The positions of the codes of those records in the AST block that are `wanted`.
std::vector<std::uint64_t> find_records(const std::string& pch,
                                        std::initializer_list<PchRecord> wanted) {
  Bitstream stream(pch);
  stream.skip_aligned(32);
  unsigned id_width = 0;
  while (id_width == 0) {
    if (stream.fixed_width(2) != enter_block) return {};
    id_width = enter_if(stream, k_ast_block);
  }
  std::vector<std::uint64_t> positions;
  std::vector<std::vector<Operand>> abbreviations;
  for (std::uint64_t id = 0; (id = stream.fixed_width(id_width)) != end_block;) {
    if (id == enter_block) {
      enter_if(stream, UINT64_MAX);
    } else if (id == define_abbreviation) {
      abbreviations.push_back(read_abbreviation(stream));
    } else if (id != plain_record) {
      skip_record(stream, abbreviations.at(id - first_abbreviation));
    } else {
      const std::uint64_t position = stream.position();
      const std::uint64_t code = stream.variable_width(k_code_width);
      for (const PchRecord record : wanted) {
        if (code == static_cast<std::uint64_t>(record)) positions.push_back(position);
      }
      skip_record(stream, {{array, 0}, {variable, k_code_width}});
    }
  }
  return positions;
}

// Makes a code 0, which Clang ignores, and keeps its length.
void clear_code(std::string& pch, std::uint64_t bit) {
  for (bool continues = true; continues; ++bit) {
    for (unsigned i = 1; i < k_code_width; ++i, ++bit) {
      pch[bit / 8] = static_cast<char>(pch[bit / 8] & ~(1 << (bit % 8)));
    }
    continues = ((pch[bit / 8] >> (bit % 8)) & 1) != 0;
  }
}

}  // namespace

void disable_records(std::string& pch, std::initializer_list<PchRecord> records) {
  if (!pch.starts_with("CPCH")) return;
  try {
    for (const std::uint64_t position : find_records(pch, records)) clear_code(pch, position);
  } catch (const std::out_of_range&) {
    return;
  }
}

}  // namespace hipjit
