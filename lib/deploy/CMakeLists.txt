hipjit_add_module(deploy FOLDERS . bundles recordings redis server
                  EXCEPT redis/redis.cpp redis/redis_missing.cpp DEPENDS hipjit_syntax hipjit_worker)
set_source_files_properties(bundles/bundler.cpp PROPERTIES COMPILE_DEFINITIONS
                            HIPJIT_VERSION="${PROJECT_VERSION}")

option(HIPJIT_WITH_REDIS "Support HIPJIT_REMOTE, if hiredis is installed" ON)
find_path(HIPJIT_HIREDIS_INCLUDE_DIR hiredis/hiredis.h)
find_library(HIPJIT_HIREDIS_LIBRARY libhiredis.a)
if(HIPJIT_WITH_REDIS AND HIPJIT_HIREDIS_INCLUDE_DIR AND HIPJIT_HIREDIS_LIBRARY)
  target_sources(hipjit_deploy PRIVATE redis/redis.cpp)
  target_include_directories(hipjit_deploy SYSTEM PRIVATE "${HIPJIT_HIREDIS_INCLUDE_DIR}")
  target_link_libraries(hipjit_deploy PUBLIC "${HIPJIT_HIREDIS_LIBRARY}")
else()
  message(STATUS "hipjit: HIPJIT_REMOTE is left out; it needs hiredis as a static library")
  target_sources(hipjit_deploy PRIVATE redis/redis_missing.cpp)
endif()
