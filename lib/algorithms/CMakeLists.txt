file(GLOB tunings CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/tuning/*.json")
list(TRANSFORM tunings REPLACE "^(.*/([^/]+))$" "\\2=\\1")
hipjit_embed("${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp" FUNCTION embedded_tunings FILES ${tunings})

hipjit_add_module(
  algorithms
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/tunings.cpp"
          c/glue.cpp
          c/operators.cpp
          c/reduce_scan.cpp
          c/sort.cpp
          c/types.cpp
          call.cpp
          copy.cpp
          diagnostics.cpp
          histogram.cpp
          map.cpp
          merge.cpp
          operands.cpp
          ranges.cpp
          reduce.cpp
          reduce_by_key.cpp
          reducer.cpp
          scan.cpp
          search.cpp
          select.cpp
          sort/device_sort.cpp
          sort/entry_points.cpp
          sort/host_sort.cpp
          sort/levels.cpp
          sort/problem.cpp
          sort/shapes.cpp
          sort/sort.cpp
          sort/tally.cpp
          sort/top_k.cpp
          source.cpp
          specialise.cpp
          tiling.cpp
          tuning.cpp
          types.cpp
          user_text.cpp
  DEPENDS hipjit_runtime nlohmann_json::nlohmann_json)
# Lets the exported members of Operand be inlined into each other, which every call gains from.
target_compile_options(hipjit_algorithms PRIVATE -fno-semantic-interposition)
