# Two mechs against two, for the uplink in the middle of arena.tscn.
extends: [mechs, arena.objects.yaml]
script: uplink.lua

rules: {cameraHeight: 3}

match:
  teams: [Cobalt, Ember]
  fill: 4
  fillSkill: 0.25
  scoreLimit: 100
  killScore: 5
  timeLimit: 5 min
  respawn: 4 s

weapons:
  salvoRack: {damage: 12, spread: 110, guidance: {straightFor: 16 frames}}

classes:
  wraith: null
  striker: {health: 300, loadout: [salvoRack, autocannon, flares]}
  bulwark: {health: 360, loadout: [salvoRack, siegeCannon, flares]}
