# The .deb packages, one for each install component. deploy/package builds them.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "Lockon maintainers <lockon@example.org>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
    GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# Installs a file under a full path, in a package only: dpkg keeps an operator's changes to /etc,
# and `cmake --install` would not.
function(lockon_package_file component file path)
  cmake_path(GET path PARENT_PATH directory)
  cmake_path(GET path FILENAME name)
  install(CODE "
    if(CMAKE_INSTALL_PREFIX STREQUAL \"/usr\" AND \"\$ENV{DESTDIR}\" MATCHES _CPack_Packages)
      file(INSTALL \"${file}\" DESTINATION \"${directory}\" RENAME \"${name}\"
           PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    endif()" COMPONENT ${component})
endfunction()

set(debian "${PROJECT_SOURCE_DIR}/deploy/debian")
set(made "${PROJECT_BINARY_DIR}/debian")

function(lockon_package_changelog component package)
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC) # or SOURCE_DATE_EPOCH
  configure_file("${debian}/changelog.in" "${made}/${package}/changelog" @ONLY)
  install(CODE "execute_process(COMMAND gzip -9nkf \"${made}/${package}/changelog\")"
          COMPONENT ${component})
  lockon_package_file(${component} "${made}/${package}/changelog.gz"
                      /usr/share/doc/${package}/changelog.gz)
endfunction()

macro(lockon_package component name section description)
  string(TOUPPER ${component} key)
  set(CPACK_DEBIAN_${key}_PACKAGE_NAME ${name})
  set(CPACK_DEBIAN_${key}_PACKAGE_SECTION ${section})
  set(CPACK_DEBIAN_${key}_DESCRIPTION "${description}")
  lockon_package_changelog(${component} ${name})
endmacro()

lockon_package(server lockon-server net "The daemon, its service, and the lockon command.")
lockon_package(lab lockon-lab devel "Scenarios, weapon tuning, replays and map import.")
if(TARGET lockon-play)
  lockon_package(play lockon-play misc "The playable client.")
endif()
lockon_package(libraries liblockon0 libs "The client and simulation libraries.")
lockon_package(dev liblockon-dev libdevel "Headers, CMake and pkg-config files for the libraries.")

# What no program links to, so that dpkg-shlibdeps cannot find it.
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "libcurl4, passwd")
set(CPACK_DEBIAN_SERVER_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_DEV_PACKAGE_DEPENDS "liblockon0 (= ${PROJECT_VERSION})")

lockon_package_file(server "${PROJECT_SOURCE_DIR}/deploy/lockond.yaml" /etc/lockon/lockond.yaml)
lockon_package_file(server "${debian}/needrestart.conf" /etc/needrestart/conf.d/lockon.conf)
file(GLOB CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA "${debian}/server/*")

configure_file("${debian}/libraries/shlibs.in" "${made}/shlibs" @ONLY)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_CONTROL_EXTRA "${made}/shlibs;${debian}/libraries/triggers")
lockon_package_file(libraries "${debian}/libraries/lintian-overrides"
                    /usr/share/lintian/overrides/liblockon0)

include(CPack)
