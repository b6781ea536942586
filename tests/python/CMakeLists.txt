if(NOT HIPJIT_BUILD_PYTHON)
  hipjit_add_test(python COMMAND sh -c "echo 'skipped: the package is not built (tools/setup.sh --all)' && exit 77")
  return()
endif()

hipjit_add_test(python COMMAND "${Python_EXECUTABLE}" -B -m pytest -q -p no:cacheprovider
                               "${CMAKE_CURRENT_SOURCE_DIR}"
                ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python" HIPJIT_DEVICE=cpu)
hipjit_add_test(python_wheel COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/wheel_test.sh" "${Python_EXECUTABLE}"
                                     "${PROJECT_SOURCE_DIR}")
