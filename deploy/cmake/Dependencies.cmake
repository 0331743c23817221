# The system's libraries, each as an imported target PkgConfig::<name>.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_search_module(msgpack REQUIRED IMPORTED_TARGET msgpack-c msgpack) # renamed in version 6
# Version 6.0.1 gives its headers' directory relative to its prefix, which CMake refuses.
get_target_property(msgpack_headers PkgConfig::msgpack INTERFACE_INCLUDE_DIRECTORIES)
if(msgpack_headers)
  list(TRANSFORM msgpack_headers PREPEND "${msgpack_PREFIX}/" REGEX "^[^/]")
  set_target_properties(PkgConfig::msgpack PROPERTIES
                        INTERFACE_INCLUDE_DIRECTORIES "${msgpack_headers}")
endif()
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(websockets REQUIRED IMPORTED_TARGET libwebsockets)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54)

# Without these, map import and lockon-play are left out.
pkg_check_modules(glu IMPORTED_TARGET glu)
pkg_check_modules(qhull IMPORTED_TARGET qhull_r)
find_library(meshoptimizer_library meshoptimizer)
find_library(draco_library draco)
find_path(draco_headers draco/compression/decode.h)
if(glu_FOUND AND qhull_FOUND AND meshoptimizer_library AND draco_library AND draco_headers)
  set(lockon_can_import ON)
endif()
pkg_check_modules(play IMPORTED_TARGET sdl2>=2.0.18 gl freetype2 fontconfig)

if(LOCKON_TESTS)
  pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
endif()
