# What the library and its workers share.
hipjit_add_module(protocol SOURCES channel.cpp watchdog.cpp DEPENDS hipjit_options)

hipjit_embed(embedded_workers.cpp FUNCTION embedded_workers FILES ${hipjit_workers})
hipjit_add_module(worker SOURCES pool.cpp process.cpp embedded_workers.cpp DEPENDS hipjit_compile)
