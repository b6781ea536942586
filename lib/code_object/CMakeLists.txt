hipjit_add_module(code_object FOLDERS . DEPENDS hipjit_support nlohmann_json::nlohmann_json)
