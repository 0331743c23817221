# The .deb packages, one for each install component. deploy/package builds them.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Lockon maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

macro(lockon_package component name section description)
  set(CPACK_DEBIAN_${component}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${component}_PACKAGE_SECTION ${section})
  set(CPACK_DEBIAN_${component}_DESCRIPTION "${description}")
endmacro()

lockon_package(SERVER lockon-server net "The daemon, its service, and the lockon command.")
lockon_package(LAB lockon-lab games "Scenarios, weapon tuning, replays and map import.")
lockon_package(PLAY lockon-play games "The playable client.")
lockon_package(LIBRARIES liblockon0 libs "The client and simulation libraries.")
lockon_package(DEV liblockon-dev libdevel "Headers, CMake and pkg-config files for the libraries.")

# What no program links to, so that dpkg-shlibdeps cannot find it.
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "libwebsockets-evlib-uv, libcurl4, passwd")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_LAB_PACKAGE_DEPENDS libwebsockets-evlib-uv)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "liblockon0 (= ${PROJECT_VERSION})")

set(CPACK_DEBIAN_LIBRARIES_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/deploy/debian/*")

include(CPack)
