if(NOT TARGET lockon_content)
  return()
endif()

# The measurements, as a library for the tests and benchmarks.
lockon_module(lab POSIX
  SOURCES
    load.c
    playback.c
    scenario.c
  PUBLIC lockon_content lockon_program
  PRIVATE Threads::Threads)
target_include_directories(lockon_lab PUBLIC .)

lockon_program(lockon-lab
  SOURCES
    main.c
    run.c
    settings_verb.c
  LINK lockon_lab lockon_feed lockon_manual)
