# King of the hill: four against four, on the built-in map.
script: hill.lua
scriptSettings:
  sites: [[0, 1.4, 0], [0, 3.4, -24], [0, 1.4, 0], [0, 3.4, 24]] # the dais and the two platforms
  secondsPerSite: 40

match:
  mode: teams
  fill: 8
  scoreLimit: 100
  killScore: 0
  timeLimit: 10 min
  respawn: 5 s
  spawnProtection: 2 s

objects:
  hill: {kind: zone, radius: 4}
  health: {kind: pickup, health: 50, respawn: 15 s, posts: [[-11, 0.9, -10], [11, 0.9, 10]]}
  ammo: {kind: pickup, ammo: full, respawn: 15 s, posts: [[-11, 0.9, 10], [11, 0.9, -10]]}
