file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.c)
list(REMOVE_ITEM sources main.c)
lockon_module(daemon POSIX
  SOURCES ${sources}
  PUBLIC
    lockon_arena lockon_bake lockon_content lockon_os lockon_replay lockon_transport lockon_web
    PkgConfig::jansson PkgConfig::uv Threads::Threads
  PRIVATE PkgConfig::sodium ${CMAKE_DL_LIBS})

# Only lockond and its tests link this, so it has no headers apart for others.
target_include_directories(lockon_daemon INTERFACE .)

# libcurl is loaded when it is first needed (see http_client.h), so only its headers are used here.
target_include_directories(lockon_daemon PRIVATE ${curl_INCLUDE_DIRS})

lockon_program(lockond SOURCES main.c LINK lockon_daemon lockon_manual)
set_target_properties(lockond PROPERTIES LOCKON_WHOLE_PROGRAM ON)
