# Installs the libraries that are built, with their headers and their CMake and pkg-config files.

include(CMakePackageConfigHelpers)

function(lockon_install_library name directory description)
  if(NOT TARGET lockon-${name})
    return()
  endif()
  install(TARGETS lockon-${name} EXPORT lockon
          LIBRARY COMPONENT libraries NAMELINK_COMPONENT dev
          RUNTIME COMPONENT libraries
          ARCHIVE COMPONENT dev
          INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY ${directory}/include/lockon TYPE INCLUDE COMPONENT dev)
  # Relative to the file itself, so that an installed tree can move.
  file(RELATIVE_PATH includedir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(deploy/cmake/lockon.pc.in lockon-${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/lockon-${name}.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT dev)
endfunction()

lockon_install_library(client client/sdk "Connects a game to a Lockon server")
lockon_install_library(sim server/embed "Lockon's targeting and weapon rules")
install(DIRECTORY common/base/include/lockon TYPE INCLUDE COMPONENT dev)

set(package_directory "${CMAKE_INSTALL_LIBDIR}/cmake/lockon")
install(EXPORT lockon NAMESPACE lockon:: FILE lockon-config.cmake
        DESTINATION "${package_directory}" COMPONENT dev)
write_basic_package_version_file(lockon-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/lockon-config-version.cmake"
        DESTINATION "${package_directory}" COMPONENT dev)
