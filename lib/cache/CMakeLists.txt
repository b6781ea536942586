hipjit_add_module(cache FOLDERS . DEPENDS hipjit_toolchain)
