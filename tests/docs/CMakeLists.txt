hipjit_add_test(
  docs_examples
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}"
          "-DC=${CMAKE_C_COMPILER}" "-DCXX=${CMAKE_CXX_COMPILER}"
          "-DLIBRARIES=$<TARGET_FILE:hipjit>$<SEMICOLON>$<TARGET_FILE:hiprtc>"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/CompileExamples.cmake")
