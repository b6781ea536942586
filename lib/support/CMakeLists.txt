hipjit_add_module(support FOLDERS . os DEPENDS Boost::headers OpenSSL::Crypto Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(hipjit_support SYSTEM PUBLIC
                           $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>
                           $<TARGET_PROPERTY:spdlog::spdlog,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(log.cpp PROPERTIES COMPILE_DEFINITIONS SPDLOG_FMT_EXTERNAL)
# g++ 13 warns, wrongly, about code that it inlines here from spdlog and fmt.
set_source_files_properties(log.cpp PROPERTIES COMPILE_OPTIONS "-Wno-array-bounds;-Wno-stringop-overflow")
