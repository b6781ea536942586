hipjit_add_module(
  toolchain
  SOURCES driver_output.cpp gpu_libraries.cpp installed_files.cpp locate.cpp probe.cpp wrapper.cpp
  DEPENDS hipjit_support)
