# Script behind hipjit_embed(). The digest is taken here so that no process pays for it at run time.
file(READ "${MANIFEST}" entries)
set(index 0)
foreach(entry IN LISTS entries)
  string(REGEX MATCH "^([^=]*)=(.*)$" _ "${entry}")
  set(name "${CMAKE_MATCH_1}")
  set(path "${CMAKE_MATCH_2}")
  set(symbol "hipjit_${FUNCTION}_${index}")
  file(SIZE "${path}" size)
  file(SHA256 "${path}" digest)
  string(APPEND digests "${name}=${digest};")
  string(APPEND data "asm(R\"asm(.pushsection .rodata.${symbol},\"a\"\n.balign 16\n${symbol}:\n"
         ".incbin \"${path}\"\n.byte 0\n.popsection)asm\");\n"
         "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${symbol}[];\n")
  string(APPEND table "      {\"${name}\", {${symbol}, ${size}}},\n")
  math(EXPR index "${index} + 1")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE "${OUTPUT}" "#include \"support/embedded.hpp\"\n${data}
namespace hipjit {
const EmbeddedFiles& ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {\n${table}  };
  static constexpr EmbeddedFiles all{files, \"${digest}\"};
  return all;
}
}\n")
