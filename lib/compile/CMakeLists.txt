# What workers need too.
hipjit_add_module(options SOURCES options.cpp DEPENDS hipjit_cache hipjit_code_object hipjit_toolchain)

file(GLOB_RECURSE device_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.h*"
     "${PROJECT_SOURCE_DIR}/kernels/platform/nvidia/include/*" "${PROJECT_SOURCE_DIR}/include/hipjit/portable/*")
list(REMOVE_DUPLICATES device_headers)
foreach(path IN LISTS device_headers)
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${path}")
  string(REGEX REPLACE "^include/hipjit/" "" name "${name}")
  list(APPEND embedded_headers "hipjit/${name}=${path}")
endforeach()
hipjit_embed(embedded_headers.cpp FUNCTION embedded_headers FILES ${embedded_headers})

hipjit_add_module(compile FOLDERS . SOURCES embedded_headers.cpp EXCEPT options.cpp
                  DEPENDS hipjit_options hipjit_worker_programs)
