hipjit_add_module(toolchain FOLDERS . DEPENDS hipjit_support)
