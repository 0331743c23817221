lockon_module(arena
  PUBLIC lockon_feed lockon_replication lockon_script lockon_sim
  PRIVATE lockon_bake lockon_replay)
