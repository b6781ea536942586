hipjit_add_module(toolchain SOURCES driver_output.cpp gpu_libraries.cpp locate.cpp probe.cpp DEPENDS hipjit_support)
