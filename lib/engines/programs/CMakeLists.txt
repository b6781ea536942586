# The worker programs, which lib/worker embeds. Sets hipjit_workers to their "name=path" pairs.
include(ResidentLlvm)

hipjit_add_module(worker_main SOURCES main.cpp DEPENDS hipjit_engines)

function(hipjit_add_worker target name)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE hipjit_worker_main)
  target_link_options(${target} PRIVATE $<$<CONFIG:Release>:-s> LINKER:--export-dynamic-symbol=abort)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
                                             SKIP_BUILD_RPATH ON)
  set(hipjit_workers ${hipjit_workers} "${name}=$<TARGET_FILE:${target}>" PARENT_SCOPE)
endfunction()

set(engines "${PROJECT_SOURCE_DIR}/lib/engines")
hipjit_add_worker(hipjit-worker generic generic.cpp "${engines}/tracing/file_hooks.cpp")
# Exported, so that they stand in for the C library's functions in the libraries that it loads.
foreach(hook IN ITEMS open open64 openat openat64 __open_2 __open64_2 fopen fopen64 stat stat64
                      __xstat __xstat64 access)
  target_link_options(hipjit-worker PRIVATE LINKER:--export-dynamic-symbol=${hook})
endforeach()

hipjit_glob_sources(resident_sources "${engines}/clang/resident")
hipjit_resident_llvm_roots(roots)
foreach(root IN LISTS roots)
  hipjit_import_llvm("${root}" llvm_target clang_digest)
  if(llvm_target)
    hipjit_add_worker(worker_${llvm_target} ${clang_digest} resident.cpp ${resident_sources})
    target_link_libraries(worker_${llvm_target} PRIVATE ${llvm_target})
  endif()
endforeach()

set(hipjit_workers ${hipjit_workers} PARENT_SCOPE)
