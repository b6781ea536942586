include("${CMAKE_CURRENT_LIST_DIR}/hipjitTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HipjitKernels.cmake")
