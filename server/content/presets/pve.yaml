# Players together against a patrol that keeps coming back.
extends: [classes, bestiary]

match: {mode: pve, teams: [players, enemies]}

targeting:
  default:
    tiers: strict

# They notice a player anywhere on any map.
enemies:
  grunt: {class: grunt, count: 6, respawn: 8 s, noticeRange: 4000}
  captain: {class: captain, keepDistance: 2.4, respawn: 20 s, noticeRange: 4000}
  caster: {class: caster, count: 2, keepDistance: 16, strafe: 0.6, respawn: 15 s, noticeRange: 4000}
