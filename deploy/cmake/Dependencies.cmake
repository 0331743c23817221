# The system's libraries, each as an imported target PkgConfig::<name>.

find_package(Threads REQUIRED)
if(LOCKON_BUNDLE)
  include(deploy/cmake/Bundled.cmake)
  return()
endif()
find_package(PkgConfig REQUIRED)

# The results are cached under a prefix, since a game's project may look for the same libraries.
function(lockon_find name)
  if(TARGET PkgConfig::${name})
    return()
  endif()
  pkg_search_module(lockon_${name} IMPORTED_TARGET ${ARGN})
  if(NOT lockon_${name}_FOUND)
    message(FATAL_ERROR "pkg-config finds no ${ARGV1}; deploy/packages.txt names the packages")
  endif()
  # msgpack-c 6.0.1 gives its headers' directory relative to its prefix, which CMake refuses.
  get_target_property(headers PkgConfig::lockon_${name} INTERFACE_INCLUDE_DIRECTORIES)
  if(headers)
    list(TRANSFORM headers PREPEND "${lockon_${name}_PREFIX}/" REGEX "^[^/][^:]")
    set_target_properties(PkgConfig::lockon_${name} PROPERTIES
                          INTERFACE_INCLUDE_DIRECTORIES "${headers}")
  endif()
  add_library(PkgConfig::${name} ALIAS PkgConfig::lockon_${name})
endfunction()

lockon_find(enet libenet)
lockon_find(jansson jansson)
lockon_find(msgpack msgpack-c msgpack) # renamed in version 6
lockon_find(sodium libsodium)
lockon_find(zstd libzstd)
if(LOCKON_PARTS STREQUAL "client")
  return()
endif()

lockon_find(yaml yaml-0.1)
# Debian gives Recast no pkg-config file.
find_path(recast_headers Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(recast_library Recast REQUIRED)
if(LOCKON_PARTS STREQUAL "libraries")
  return()
endif()

pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_check_modules(websockets REQUIRED IMPORTED_TARGET libwebsockets)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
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
