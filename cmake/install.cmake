include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/arcsolve)
install(TARGETS arcsolve_command)
set(header_directory ${CMAKE_INSTALL_INCLUDEDIR}/arcsolve)
install(TARGETS arcsolve EXPORT arcsolve-targets
        FILE_SET HEADERS DESTINATION ${header_directory}
        FILE_SET generated DESTINATION ${header_directory})

install(EXPORT arcsolve-targets NAMESPACE arcsolve:: DESTINATION ${package_folder})
write_basic_package_version_file(arcsolve-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/arcsolve-config.cmake cmake/dependencies.cmake
              cmake/arcsolve_xxhash-config.cmake ${PROJECT_BINARY_DIR}/arcsolve-config-version.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# `cpack -G DEB` or `cpack -G TGZ` in the build folder makes a package.
if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The arcsolve maintainers")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
  set(CPACK_PACKAGE_DESCRIPTION "The arcsolve command, and its C++ library for CMake projects.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # Only users of the library need these.
  file(STRINGS scripts/packages/build.txt development_packages REGEX "-dev$")
  list(JOIN development_packages ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
  include(CPack)
endif()
