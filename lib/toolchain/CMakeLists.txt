hipjit_add_module(toolchain SOURCES driver_output.cpp locate.cpp probe.cpp DEPENDS hipjit_support)
