hipjit_add_module(code_object FOLDERS . DEPENDS hipjit_target nlohmann_json::nlohmann_json)
