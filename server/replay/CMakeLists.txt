if(NOT TARGET lockon_content)
  return()
endif()
lockon_module(replay POSIX
  SOURCES
    commands.c
    format.c
    playhead.c
    reader.c
    recording.c
    retention.c
    verify.c
    writer.c
  PUBLIC lockon_feed
  PRIVATE lockon_content lockon_os PkgConfig::zstd)
