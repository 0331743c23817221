# Compiles the libraries' dependencies into them, from the sources in LOCKON_BUNDLE, a directory for
# each of Debian's source packages. Their own build systems would spend minutes on probing for what
# is known here: a little-endian, 64-bit Linux or Windows.

set(generated "${PROJECT_BINARY_DIR}/bundled")

# lockon_bundle(<name> <package> SOURCES <pattern>... HEADERS <directory>... [DEFINE ...])
#
# Paths are relative to the package. The result stands in for PkgConfig::<name>.
function(lockon_bundle name package)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;HEADERS;DEFINE")
  list(TRANSFORM arg_SOURCES PREPEND "${LOCKON_BUNDLE}/${package}/")
  list(TRANSFORM arg_HEADERS PREPEND "${LOCKON_BUNDLE}/${package}/")
  file(GLOB_RECURSE sources ${arg_SOURCES})
  if(NOT sources)
    message(FATAL_ERROR "${LOCKON_BUNDLE} has no sources of ${package}; deploy/sdk fetches them")
  endif()
  add_library(bundled_${name} STATIC ${sources})
  target_include_directories(bundled_${name} SYSTEM PUBLIC ${arg_HEADERS} "${generated}/${name}")
  target_compile_definitions(bundled_${name} PRIVATE _GNU_SOURCE ${arg_DEFINE})
  target_compile_options(bundled_${name} PRIVATE -w -O2 -fno-strict-aliasing)
  set_target_properties(bundled_${name} PROPERTIES C_EXTENSIONS ON CXX_VISIBILITY_PRESET hidden)
  add_library(PkgConfig::${name} ALIAS bundled_${name})
endfunction()

if(WIN32)
  set(jansson_system USE_WINDOWS_CRYPTOAPI)
else()
  set(enet_system HAS_FCNTL HAS_GETADDRINFO HAS_GETNAMEINFO HAS_INET_NTOP HAS_INET_PTON
                  HAS_MSGHDR_FLAGS HAS_POLL HAS_SOCKLEN_T)
  set(jansson_system USE_URANDOM HAVE_CLOSE HAVE_FCNTL_H HAVE_OPEN HAVE_READ HAVE_SYS_STAT_H)
  set(sodium_system HAVE_EXPLICIT_BZERO HAVE_GETRANDOM HAVE_PTHREAD HAVE_SYS_RANDOM_H
                    HAVE_WEAK_SYMBOLS)
endif()

lockon_bundle(enet enet SOURCES *.c HEADERS include DEFINE ${enet_system})
target_link_libraries(bundled_enet PUBLIC "$<$<PLATFORM_ID:Windows>:ws2_32;winmm>")

set(MSGPACK_ENDIAN_BIG_BYTE 0)
set(MSGPACK_ENDIAN_LITTLE_BYTE 1)
foreach(header pack_template.h sysdep.h)
  configure_file("${LOCKON_BUNDLE}/msgpack-c/cmake/${header}.in"
                 "${generated}/msgpack/msgpack/${header}" @ONLY)
endforeach()
lockon_bundle(msgpack msgpack-c SOURCES src/*.c HEADERS include)
target_include_directories(bundled_msgpack SYSTEM PUBLIC "${generated}/msgpack/msgpack")

set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure_file("${LOCKON_BUNDLE}/jansson/src/jansson_config.h.in"
               "${generated}/jansson/jansson_config.h" @ONLY)
file(CONFIGURE OUTPUT "${generated}/jansson/jansson_private_config.h" CONTENT "")
lockon_bundle(jansson jansson SOURCES src/*.c HEADERS src
  DEFINE HAVE_ATOMIC_BUILTINS HAVE_STDINT_H HAVE_UNISTD_H INITIAL_HASHTABLE_ORDER=3
         ${jansson_system})

# Its portable code alone, which is ample for the few datagrams of one client.
configure_file("${LOCKON_BUNDLE}/libsodium/builds/msvc/version.h"
               "${generated}/sodium/sodium/version.h" COPYONLY)
lockon_bundle(sodium libsodium SOURCES src/libsodium/*.c
  HEADERS src/libsodium/include src/libsodium/include/sodium
  DEFINE CONFIGURED=1 HAVE_INLINE_ASM HAVE_TI_MODE NATIVE_LITTLE_ENDIAN ${sodium_system})
target_include_directories(bundled_sodium SYSTEM PUBLIC "${generated}/sodium/sodium")
target_compile_definitions(bundled_sodium PUBLIC SODIUM_STATIC)
target_compile_options(bundled_sodium PRIVATE -fno-strict-overflow)

lockon_bundle(zstd libzstd SOURCES lib/common/*.c lib/compress/*.c lib/decompress/*.c HEADERS lib
  DEFINE ZSTD_DISABLE_ASM ZSTD_NO_INLINE ZSTD_TRACE=0 DYNAMIC_BMI2=0)

if(NOT LOCKON_PARTS STREQUAL "client")
  file(STRINGS "${LOCKON_BUNDLE}/libyaml/CMakeLists.txt" lines REGEX "YAML_VERSION_.* [0-9]+\\)")
  string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
  list(JOIN numbers . YAML_VERSION_STRING)
  list(POP_FRONT numbers YAML_VERSION_MAJOR YAML_VERSION_MINOR YAML_VERSION_PATCH)
  configure_file("${LOCKON_BUNDLE}/libyaml/cmake/config.h.in" "${generated}/yaml/config.h" @ONLY)
  lockon_bundle(yaml libyaml SOURCES src/*.c HEADERS include DEFINE HAVE_CONFIG_H)
  target_compile_definitions(bundled_yaml PUBLIC YAML_DECLARE_STATIC)

  lockon_bundle(recast recastnavigation SOURCES Recast/Source/*.cpp HEADERS Recast/Include)
  target_compile_options(bundled_recast PRIVATE -fno-exceptions -fno-rtti
                         -include "${PROJECT_SOURCE_DIR}/common/bake/recast_sort.h")
  set(recast_headers "${LOCKON_BUNDLE}/recastnavigation/Recast/Include")
  set(recast_library bundled_recast)
endif()
