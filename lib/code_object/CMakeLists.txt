# Static, as all of hipjit's dependencies are.
find_library(HIPJIT_ZLIB libz.a REQUIRED)
find_library(HIPJIT_ZSTD libzstd.a REQUIRED)
hipjit_add_module(code_object FOLDERS . DEPENDS hipjit_target nlohmann_json::nlohmann_json
                  "${HIPJIT_ZLIB}" "${HIPJIT_ZSTD}")
