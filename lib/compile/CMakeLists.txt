# What the library and its workers share.
hipjit_add_module(protocol SOURCES channel.cpp offload_bundle.cpp options.cpp DEPENDS hipjit_cache hipjit_toolchain)

add_subdirectory(engines)
add_subdirectory("${PROJECT_SOURCE_DIR}/tools/worker" "${PROJECT_BINARY_DIR}/tools/worker")

file(GLOB_RECURSE device_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.h*"
     "${PROJECT_SOURCE_DIR}/kernels/platform/nvidia/include/*" "${PROJECT_SOURCE_DIR}/include/hipjit/portable/*")
list(REMOVE_DUPLICATES device_headers)
foreach(path IN LISTS device_headers)
  file(RELATIVE_PATH name "${PROJECT_SOURCE_DIR}" "${path}")
  string(REGEX REPLACE "^include/hipjit/" "" name "${name}")
  list(APPEND embedded_headers "hipjit/${name}=${path}")
endforeach()
hipjit_embed(embedded_headers.cpp FUNCTION embedded_headers FILES ${embedded_headers})
hipjit_embed(embedded_workers.cpp FUNCTION embedded_workers FILES ${hipjit_workers})

hipjit_add_module(
  compile
  SOURCES compiler.cpp default_target.cpp inspect.cpp keys.cpp toolchains.cpp worker_pool.cpp worker_process.cpp
          bundled.cpp journal.cpp portable.cpp recording.cpp remote.cpp server_client.cpp
          server_protocol.cpp embedded_headers.cpp embedded_workers.cpp
  DEPENDS hipjit_protocol hipjit_shared_stores nlohmann_json::nlohmann_json)
