hipjit_add_module(syntax FOLDERS . DEPENDS hipjit_support)
