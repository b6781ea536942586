hipjit_add_module(cache SOURCES claim.cpp disk_store.cpp entry.cpp memory_store.cpp settings.cpp
                  DEPENDS hipjit_support)

# The stores that machines share. Workers have no use for them.
hipjit_add_module(shared_stores SOURCES bundle.cpp embedded_bundles.cpp remote_settings.cpp
                  remote_store.cpp DEPENDS hipjit_cache)

option(HIPJIT_WITH_REDIS "Support HIPJIT_REMOTE, if hiredis is installed" ON)
find_path(HIPJIT_HIREDIS_INCLUDE_DIR hiredis/hiredis.h)
find_library(HIPJIT_HIREDIS_LIBRARY libhiredis.a)
if(HIPJIT_WITH_REDIS AND HIPJIT_HIREDIS_INCLUDE_DIR AND HIPJIT_HIREDIS_LIBRARY)
  target_sources(hipjit_shared_stores PRIVATE redis.cpp)
  target_include_directories(hipjit_shared_stores SYSTEM PRIVATE "${HIPJIT_HIREDIS_INCLUDE_DIR}")
  target_link_libraries(hipjit_shared_stores PUBLIC "${HIPJIT_HIREDIS_LIBRARY}")
else()
  message(STATUS "hipjit: HIPJIT_REMOTE is left out; it needs hiredis as a static library")
  target_sources(hipjit_shared_stores PRIVATE redis_missing.cpp)
endif()
