# The system's libraries, each as an imported target PkgConfig::<name>.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
pkg_check_modules(uv REQUIRED IMPORTED_TARGET libuv)
pkg_search_module(msgpack REQUIRED IMPORTED_TARGET msgpack-c msgpack) # renamed in version 6
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(websockets REQUIRED IMPORTED_TARGET libwebsockets)
pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# Without these, map import and lockon-play are left out.
pkg_check_modules(assimp IMPORTED_TARGET assimp)
pkg_check_modules(play IMPORTED_TARGET sdl2>=2.0.18 gl freetype2 fontconfig)

if(LOCKON_TESTS)
  pkg_check_modules(criterion REQUIRED IMPORTED_TARGET criterion)
endif()
