if(NOT TARGET lockon_sim)
  return()
endif()
lockon_module(feed SOURCES delay.c feed.c narrator.c sketch.c state_delta.c still.c
              PUBLIC lockon_wire lockon_sim PRIVATE PkgConfig::zstd)
