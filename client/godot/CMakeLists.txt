# The Godot add-on for one platform. It is a project of its own over Lockon's SDK, as a game is, so
# it sees only the public headers. `pack` builds it.
cmake_minimum_required(VERSION 3.22)
project(lockon-godot LANGUAGES C)

set(GODOT_HEADERS "" CACHE PATH "Where godot --dump-gdextension-interface wrote its header")
option(LOCKON_WERROR "Treat warnings as errors" OFF)

find_package(lockon REQUIRED)
find_program(python python3 REQUIRED)
set(PROJECT_VERSION ${lockon_VERSION})
include(../../deploy/cmake/Compiler.cmake)

file(GLOB sources CONFIGURE_DEPENDS native/*.[ch])
get_target_property(sdk_headers lockon::client INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB headers "${sdk_headers}/lockon/*.h")
add_custom_command(
  OUTPUT generated.c
  COMMAND "${python}" -B "${PROJECT_SOURCE_DIR}/generate.py" . ${lockon_VERSION}
  DEPENDS generate.py ../bindings/headers.py ${sources} ${headers} "${lockon_CONFIG}"
  VERBATIM)

add_library(lockon-godot MODULE ${sources} generated.c)
target_include_directories(lockon-godot PRIVATE native)
target_include_directories(lockon-godot SYSTEM PRIVATE "${GODOT_HEADERS}")
target_link_libraries(lockon-godot PRIVATE lockon::client)
if(WIN32)
  set_target_properties(lockon-godot PROPERTIES PREFIX "")
  target_link_options(lockon-godot PRIVATE -static-libgcc)
  set(client_name lockon-client.dll)
else()
  # Every function is looked up at once, so an older lockon-client is refused before any call.
  target_link_options(lockon-godot PRIVATE LINKER:--no-undefined,-z,now)
  set_target_properties(lockon-godot PROPERTIES INSTALL_RPATH "$ORIGIN")
  set(client_name liblockon-client.so.0)
endif()

configure_file(addon/plugin.cfg plugin.cfg @ONLY)
install(DIRECTORY addon/ "${PROJECT_BINARY_DIR}/api" DESTINATION . PATTERN plugin.cfg EXCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/plugin.cfg" DESTINATION .)
install(TARGETS lockon-godot DESTINATION bin)
install(FILES $<TARGET_FILE:lockon::client> DESTINATION bin RENAME ${client_name})
