hipjit_add_module(target FOLDERS . DEPENDS hipjit_support)
