# The match whose hash is pinned: every preset weapon, class and enemy, on the built-in map.
# Enemies and four fillers follow the paths in navigation.bin.
extends: [classes, bestiary, turn-rates, harbor-brawl]

map: {builtIn: always}
match: {mode: teams, respawn: 1 s, scoreLimit: none, fill: 36}

targeting:
  default: {soft: always}

weapons:
  # What no preset uses.
  avenger:
    extends: hornet
    needsLock: never
    select: lastHitter
    guidance: {law: intercept, iterations: 1, airborneAfter: never}
  giantKiller:
    extends: avenger
    select: highestHealth
    onReflect: ignore
    splash: {radius: 2}
    guidance: {iterations: 2, plane: horizontal}
  # Cheap enough to be used often.
  orbsBefore: {meterCost: 0}
  blinkStrike: {meterCost: 5}

classes:
  ranger: {meter: {start: 20}}

enemies:
  grunt: {class: grunt, count: 2, respawn: 2 s}
  captain: {class: captain, skill: 0.7, respawn: 2 s}
  caster: {class: caster, keepDistance: 16, respawn: 2 s}
  warlord: {class: warlord, keepDistance: 4, respawn: 2 s}
