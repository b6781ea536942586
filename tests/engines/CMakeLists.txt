hipjit_add_test_program(engine_tests SOURCES back_end_test.cpp tools_test.cpp tracking_test.cpp
                        DEPENDS compile_test_support hipjit_engines)
add_dependencies(engine_tests hiprtc hipjit_cli)

hipjit_add_test(engines COMMAND engine_tests)
hipjit_add_test(engines_command COMMAND engine_tests "--gtest_filter=BackEnd.*"
                ENVIRONMENT HIPJIT_ENGINE=command)
hipjit_add_test(engines_hip5 COMMAND engine_tests "--gtest_filter=BackEnd.*" TOOLCHAIN installed)
hipjit_add_test(engines_hip6 COMMAND engine_tests "--gtest_filter=BackEnd.*" TOOLCHAIN hip6)
