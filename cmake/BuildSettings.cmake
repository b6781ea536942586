# Flags and dependencies shared by every target of this project.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# The hot loops are in kernels compiled at run time, so -O3 here buys only size and build time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections
                    -fdata-sections $<$<BOOL:${HIPJIT_WERROR}>:-Werror>)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
if(HIPJIT_SANITIZE)
  add_compile_options(-fsanitize=${HIPJIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HIPJIT_SANITIZE})
endif()

# Dependencies are header-only or static: a built library works wherever it is copied, and loading
# it pulls in no others.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(cxxopts REQUIRED)
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# hipjit_add_module(<name> SOURCES ... [DEPENDS ...]) builds one folder of lib/ as hipjit_<name>.
function(hipjit_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;DEPENDS")
  add_library(hipjit_${name} STATIC ${arg_SOURCES})
  target_include_directories(hipjit_${name} PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                                   "${PROJECT_SOURCE_DIR}/lib")
  target_link_libraries(hipjit_${name} PUBLIC ${arg_DEPENDS})
endfunction()
