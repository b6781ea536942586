file(GLOB tunings CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/tuning/*.json")
foreach(table IN LISTS tunings)
  cmake_path(GET table STEM family)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/generated/tuning/${family}.hpp")
  list(APPEND tuning_headers "${header}")
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" "-DTABLE=${table}" "-DOUTPUT=${header}" -P
            "${CMAKE_CURRENT_SOURCE_DIR}/dispatch/TuningStruct.cmake"
    DEPENDS ${tunings} dispatch/TuningStruct.cmake
    COMMENT "Checking the tunings of ${family}"
    VERBATIM)
endforeach()
list(TRANSFORM tunings REPLACE "^(.*/([^/]+)[.]json)$" "\\2=\\1")
hipjit_embed("${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp" FUNCTION embedded_tunings FILES ${tunings})

file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.hpp")
set(adaptor_list "${CMAKE_CURRENT_BINARY_DIR}/generated/adaptors.inc")
add_custom_command(
  OUTPUT "${adaptor_list}"
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${adaptor_list}" -P
          "${CMAKE_CURRENT_SOURCE_DIR}/codegen/ListAdaptors.cmake"
  DEPENDS ${kernel_headers} codegen/ListAdaptors.cmake
  COMMENT "Listing the kernels' adaptors"
  VERBATIM)

hipjit_add_module(
  algorithms
  FOLDERS c c/tensors codegen dispatch plans plans/cpu plans/gpu plans/gpu/sort plans/sort recorded
          recorded/migration tensors
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp" "${adaptor_list}" ${tuning_headers}
  DEPENDS hipjit_runtime nlohmann_json::nlohmann_json)
target_include_directories(hipjit_algorithms PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/generated")
# Lets the exported members of Operand be inlined into each other, which every call gains from.
target_compile_options(hipjit_algorithms PRIVATE -fno-semantic-interposition)
# g++ 12 does not see that a small_vector beyond its inline size has moved to the heap.
set_source_files_properties(tensors/rows.cpp PROPERTIES COMPILE_OPTIONS
                                                        $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overread>)
