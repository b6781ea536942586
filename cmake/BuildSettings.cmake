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
find_package(Boost REQUIRED)
set(OPENSSL_USE_STATIC_LIBS ON)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

# hipjit_glob_sources(<variable> <folder>...) lists the .cpp files that lie directly in the folders.
function(hipjit_glob_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  set(sources "")
  if(patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    list(TRANSFORM sources REPLACE "/[.]/" "/")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# hipjit_add_module(<name> [FOLDERS ...] [SOURCES ...] [EXCEPT ...] [DEPENDS ...]) builds a part of
# lib/ as hipjit_<name>, from the folders' .cpp files and the sources, less the exceptions.
function(hipjit_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;SOURCES;EXCEPT;DEPENDS")
  hipjit_glob_sources(sources ${arg_FOLDERS})
  foreach(exception IN LISTS arg_EXCEPT)
    list(REMOVE_ITEM sources "${CMAKE_CURRENT_SOURCE_DIR}/${exception}")
  endforeach()
  add_library(hipjit_${name} STATIC ${sources} ${arg_SOURCES})
  target_include_directories(hipjit_${name} PUBLIC "${PROJECT_SOURCE_DIR}/include"
                                                   "${PROJECT_SOURCE_DIR}/lib")
  target_link_libraries(hipjit_${name} PUBLIC ${arg_DEPENDS})
endfunction()
