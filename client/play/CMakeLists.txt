if(NOT play_FOUND)
  message(STATUS "Leaving out lockon-play: it needs SDL2, OpenGL, FreeType and Fontconfig")
  return()
endif()

# lockon-play is held to what any game has. This directory is all that it can include from the rest
# of the tree: the installed headers, and general helpers that know nothing of the game.
set(visible "${CMAKE_CURRENT_BINARY_DIR}/visible")
file(REMOVE_RECURSE "${visible}")
file(GLOB installed CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
  "${PROJECT_SOURCE_DIR}/client/sdk/include/lockon/*.h"
  "${PROJECT_SOURCE_DIR}/common/base/include/lockon/*.h")
set(helpers buffer.h embedded.h error.h quantity.h text.h)
list(TRANSFORM helpers PREPEND common/base/include/base/)
foreach(path ${installed} ${helpers} common/math/include/math common/os/include/os)
  string(REGEX REPLACE "^.*/include/" "${visible}/" link "${path}")
  get_filename_component(parent "${link}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${path}" "${link}" SYMBOLIC)
endforeach()

# What needs no window, as a library for the tests.
lockon_module(play IN game POSIX PUBLIC PkgConfig::play PkgConfig::yaml)
target_include_directories(lockon_play PUBLIC . "${visible}")
target_link_libraries(lockon_play INTERFACE
  $<LINK_ONLY:lockon_sdk> $<LINK_ONLY:lockon_math> $<LINK_ONLY:lockon_os>)

file(GLOB sources CONFIGURE_DEPENDS *.c graphics/*.c scene/*.c)
lockon_program(lockon-play SOURCES ${sources} LINK lockon_play)
lockon_embed(lockon-play shader_files graphics/shaders
  canvas.frag figure.frag haze.frag level.frag prelude.glsl vertex.vert)
