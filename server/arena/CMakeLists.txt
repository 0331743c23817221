lockon_module(arena
  SOURCES admin.c admission.c arena.c bans.c host.c match.c seats.c served_map.c setup.c status.c
          tally.c turnout.c
  PUBLIC lockon_feed lockon_replication lockon_sim
  PRIVATE lockon_replay)
