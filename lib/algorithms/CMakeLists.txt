file(GLOB tunings CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/tuning/*.json")
list(TRANSFORM tunings REPLACE "^(.*/([^/]+))$" "\\2=\\1")
hipjit_embed("${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp" FUNCTION embedded_tunings FILES ${tunings})

hipjit_add_module(
  algorithms
  FOLDERS c codegen dispatch plans plans/sort
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp"
  DEPENDS hipjit_runtime nlohmann_json::nlohmann_json)
# Lets the exported members of Operand be inlined into each other, which every call gains from.
target_compile_options(hipjit_algorithms PRIVATE -fno-semantic-interposition)
