# hipjit_embed(<output.cpp> FUNCTION <name> FILES <name=path>... [DEPENDS ...])
#
# Generates `const hipjit::EmbeddedFiles& hipjit::<name>()`, declared by its user.
function(hipjit_embed output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION" "FILES;DEPENDS")
  list(TRANSFORM arg_FILES REPLACE "^[^=]*=" "" OUTPUT_VARIABLE paths)
  set(manifest "${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.manifest")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GenerateEmbedded.cmake")
  file(GENERATE OUTPUT "${manifest}" CONTENT "${arg_FILES}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${arg_FUNCTION}" "-DMANIFEST=${manifest}"
            "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${paths} ${arg_DEPENDS} "${manifest}" "${script}"
    COMMENT "Embedding ${arg_FUNCTION}"
    VERBATIM)
endfunction()
