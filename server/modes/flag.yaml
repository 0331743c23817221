# Capture the flag: four against four, on the built-in map.
script: flag.lua
scriptSettings:
  bases: {red: [-24, 0.9, -26], blue: [24, 0.9, 26]}
  returnSeconds: 15 # for which a dropped flag lies

match:
  mode: teams
  teams: [red, blue]
  fill: 8
  scoreLimit: 3
  killScore: 0
  timeLimit: 10 min
  respawn: 6 s
  spawnProtection: 2 s

effects:
  flag: {duration: 1 h} # shows everybody who the carrier is

objects:
  redFlag: {kind: zone, radius: 1.8}
  blueFlag: {kind: zone, radius: 1.8}
  health: {kind: pickup, health: 50, respawn: 15 s, posts: [[-11, 0.9, -10], [11, 0.9, 10]]}
  ammo: {kind: pickup, ammo: full, respawn: 15 s, posts: [[-11, 0.9, 10], [11, 0.9, -10]]}
