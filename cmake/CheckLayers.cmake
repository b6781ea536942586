# Fails the build if a folder includes one that lies above it. Run as: cmake -DROOT=... -P.
cmake_policy(VERSION 3.25)

# From the bottom up. A folder may include itself and those before it, and no others.
set(lib_layers support syntax target code_object toolchain cache compile worker engines deploy hiprtc
               shared_code runtime algorithms)
set(kernels_layers platform interface operands thread wave block gpu cpu)
# Neighbours that must stay independent of each other, as "includer/included".
set(lib_exceptions deploy/engines hiprtc/engines runtime/engines algorithms/engines runtime/hiprtc
                   algorithms/hiprtc)
set(kernels_exceptions cpu/wave cpu/block cpu/gpu)

# `prefix` is what an include of one of the tree's folders starts with.
function(check_tree tree prefix)
  file(GLOB_RECURSE files RELATIVE "${ROOT}/${tree}" "${ROOT}/${tree}/*.?pp")
  foreach(file IN LISTS files)
    if(NOT file MATCHES "^([^/]+)/")
      continue()
    endif()
    set(own "${CMAKE_MATCH_1}")
    list(FIND ${tree}_layers "${own}" own_level)
    if(own_level EQUAL -1)
      message(SEND_ERROR "${tree}/${own} has no place among the layers in ${CMAKE_CURRENT_LIST_FILE}")
    endif()
    file(STRINGS "${ROOT}/${tree}/${file}" includes REGEX "^#include ${prefix}[^/]+/")
    foreach(include IN LISTS includes)
      string(REGEX REPLACE "^#include ${prefix}([^/]+)/.*" "\\1" other "${include}")
      list(FIND ${tree}_layers "${other}" level)
      if(level GREATER own_level OR other STREQUAL ".." OR "${own}/${other}" IN_LIST ${tree}_exceptions)
        message(SEND_ERROR "${tree}/${file} may not have: ${include}")
      endif()
    endforeach()
  endforeach()
endfunction()

check_tree(lib "\"")
check_tree(kernels "<hipjit/kernels/")
