if(NOT play_FOUND)
  message(STATUS "Leaving out lockon-play: it needs SDL2, OpenGL, FreeType and Fontconfig")
  return()
endif()

# What needs no window, as a library for the tests. It sees only the public headers of the client.
lockon_module(play POSIX
  SOURCES controls.c feedback.c game.c lob.c menu.c settings.c sound.c
  PUBLIC lockon_common $<LINK_ONLY:lockon_sdk> PkgConfig::play)
target_include_directories(lockon_play PUBLIC . ../sdk/include)

lockon_program(lockon-play
  SOURCES
    canvas.c
    figures.c
    font.c
    gpu.c
    hud.c
    lens.c
    level.c
    main.c
    mesh.c
    missiles.c
    network_view.c
    options.c
    reticle.c
    scores.c
    screens.c
    sheet.c
    training_view.c
    window.c
  LINK lockon_play lockon_os)
lockon_embed(lockon-play shader_files shaders
  canvas.frag figure.frag haze.frag level.frag prelude.glsl vertex.vert)
