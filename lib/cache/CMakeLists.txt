hipjit_add_module(cache SOURCES disk_store.cpp entry.cpp memory_store.cpp settings.cpp
                  DEPENDS hipjit_support)
