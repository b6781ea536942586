hipjit_add_module(compile SOURCES compiler.cpp DEPENDS hipjit_support)
