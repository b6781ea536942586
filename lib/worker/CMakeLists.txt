# What the library and its workers share.
hipjit_add_module(protocol SOURCES channel.cpp watchdog.cpp DEPENDS hipjit_options)

hipjit_embed(embedded_workers.cpp FUNCTION embedded_workers FILES ${hipjit_workers})
# Only bytes, whose digest goes into the cache's keys.
hipjit_add_module(worker_programs SOURCES embedded_workers.cpp)
get_property(resident_libraries GLOBAL PROPERTY HIPJIT_RESIDENT_LIBRARIES)
add_dependencies(hipjit_worker_programs hipjit-worker ${resident_libraries})

hipjit_add_module(worker SOURCES pool.cpp process.cpp programs.cpp DEPENDS hipjit_compile hipjit_protocol)
