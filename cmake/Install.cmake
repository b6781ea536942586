# Install rules, the CMake and pkg-config packages, and the .deb. An installed tree can be moved.
include(CMakePackageConfigHelpers)

set(drop_in_folder "${CMAKE_INSTALL_LIBDIR}/hipjit")
set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/hipjit")

set_target_properties(hipjit_cli PROPERTIES EXPORT_NAME cli)
install(TARGETS hipjit hipjit_cli EXPORT hipjitTargets)
install(TARGETS hiprtc EXPORT hipjitTargets LIBRARY DESTINATION "${drop_in_folder}")
install(TARGETS hipjit_intercept LIBRARY DESTINATION "${drop_in_folder}")
get_target_property(drop_in_links hiprtc HIPJIT_LINKS)
list(TRANSFORM drop_in_links PREPEND "$<TARGET_FILE_DIR:hiprtc>/")
install(FILES ${drop_in_links} DESTINATION "${drop_in_folder}")
# include/hipjit/kernels is a link to kernels/. Compiles use the copy that the library embeds; the
# installed one is for readers and their editors.
install(DIRECTORY include/hipjit TYPE INCLUDE PATTERN kernels EXCLUDE)
install(DIRECTORY kernels DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/hipjit" PATTERN compile_flags.txt EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)

install(EXPORT hipjitTargets NAMESPACE hipjit:: DESTINATION "${config_folder}")
write_basic_package_version_file(hipjitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/hipjitConfig.cmake cmake/HipjitKernels.cmake
              "${PROJECT_BINARY_DIR}/hipjitConfigVersion.cmake" DESTINATION "${config_folder}")

function(hipjit_install_pkg_config package description link_flags)
  file(RELATIVE_PATH includes_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
       "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/hipjit.pc.in ${package}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${package}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
hipjit_install_pkg_config(hipjit "${PROJECT_DESCRIPTION}" [[-L${libdir} -lhipjit]])
hipjit_install_pkg_config(hipjit-hiprtc "hipjit's drop-in replacement for hipRTC"
                          [[-L${libdir}/hipjit -Wl,-rpath,${libdir}/hipjit -lhiprtc]])

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME hipjit)
set(CPACK_PACKAGE_VERSION "${PROJECT_VERSION}")
set(CPACK_PACKAGE_CONTACT "The hipjit developers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A hipRTC replacement with caches, an ahead-of-time compiler,
and sort, scan and reduce kernels for any type.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};hipjit;ALL;/")
set(CPACK_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackConfig.cmake")
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE "${PROJECT_BINARY_DIR}/CPackSourceConfig.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# With bundles it runs without a compiler, so that is no dependency.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS hipcc)
include(CPack)
