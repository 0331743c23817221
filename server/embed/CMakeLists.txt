lockon_library(sim
  SOURCES commands.c orders.c roster.c settings.c sim.c
  LINK lockon_bake lockon_content)
