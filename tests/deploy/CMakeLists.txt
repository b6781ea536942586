add_executable(rtc_application consumer/rtc_application.c)
target_link_libraries(rtc_application PRIVATE hipjit::hiprtc)
add_executable(sorting_application consumer/sorting.cpp)
target_link_libraries(sorting_application PRIVATE hipjit::hipjit)
target_compile_options(sorting_application PRIVATE -O0)
set(applications rtc_application sorting_application)

# The same application on AMD's own library, for `hipjit run` to take over.
find_library(HIPJIT_TEST_AMD_HIPRTC NAMES hiprtc amdhip64 HINTS "${HIPJIT_TEST_HIP_PATH}/lib")
if(HIPJIT_TEST_AMD_HIPRTC)
  add_executable(amd_application consumer/rtc_application.c)
  target_include_directories(amd_application PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(amd_application PRIVATE WITHOUT_LINKING)
  target_link_libraries(amd_application PRIVATE "${HIPJIT_TEST_AMD_HIPRTC}")
  list(APPEND applications amd_application)
endif()
set_target_properties(${applications} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

hipjit_add_test_program(
  deploy_tests
  SOURCES bundle_test.cpp calls.cpp calls_test.cpp compile_test.cpp formats_test.cpp
          machine_test.cpp precompiler_test.cpp remote_test.cpp renewal_test.cpp
          sandbox.cpp server_test.cpp stale_hits_test.cpp
  DEPENDS hipjit_algorithms nlohmann_json::nlohmann_json)
target_compile_definitions(
  deploy_tests PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}" TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                       C_COMPILER="${CMAKE_C_COMPILER}")
add_dependencies(deploy_tests hipjit_cli ${applications})
foreach(suite IN ITEMS BundledAlgorithms Bundles Calls Compile Formats Machine Remote Server Staleness)
  string(TOLOWER ${suite} name)
  hipjit_add_test(deploy_${name} COMMAND deploy_tests --gtest_filter=${suite}*)
endforeach()

if(HIPJIT_INSTALL)
  hipjit_add_test(deploy_install COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh"
                                         "${PROJECT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}")
endif()
hipjit_add_test(deploy_package COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh"
                                       "${PROJECT_SOURCE_DIR}" $<TARGET_FILE:hipjit_cli>)
