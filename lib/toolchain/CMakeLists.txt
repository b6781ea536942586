hipjit_add_module(toolchain FOLDERS . DEPENDS hipjit_code_object hipjit_syntax)
