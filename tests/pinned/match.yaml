# The match whose hash is pinned: every kind of weapon, effect and enemy, on the built-in map.
# Enemies and four fillers follow the paths in navigation.bin.
extends: [classes, bestiary, turn-rates, harbor-brawl, countermeasures]

map: {builtIn: always}
match: {mode: teams, respawn: 1 s, scoreLimit: none, fill: 36}

targeting:
  default: {soft: always}
  salvo: {breakOn: {dodge: false, hitstun: false}}

effects:
  burn: {duration: 2 s, damage: {amount: 3, interval: 0.5 s}, damageTakenScale: 1.2}
  rush: {duration: 4 s, speedScale: 1.3}

objects:
  gate: {kind: barrier, size: [0.4, 3, 7], health: 120, posts: [[-12, 1.5, 3], [12, 1.5, -3]]}
  block: {kind: barrier, size: [1.5, 1.2, 1.5], health: 30, lifetime: 5 s}
  pack: {kind: pickup, health: 40, ammo: 2, respawn: 3 s, posts: [[-15, 0.9, 0], [15, 0.9, 0]]}
  boots: {kind: pickup, radius: 2, effect: rush, respawn: 5 s, posts: [[0, 0.9, 12]]}
  hill: {kind: zone, radius: 8, posts: [[0, 1, 0]]}
  lane: {kind: zone, size: [6, 4, 60], posts: [[18, 1, 0]]}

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
    onEnd: {spawn: block}
    guidance: {iterations: 2, plane: horizontal}
  torch:
    extends: pulseRifle
    whileDodging: true
    onHit: {effect: burn, knockback: 6}
  # Cheap enough to be used often.
  flares: {cooldown: 3 s}
  shield: {cooldown: 3 s}
  cloak: {cooldown: 4 s}
  smokeGrenade: {cooldown: 3 s}
  jammer: {cooldown: 0.5 s}
  salvoRack: {cooldown: 0.5 s}
  orbsBefore: {meterCost: 0}
  blinkStrike: {meterCost: 5}

classes:
  ranger: # the fillers' class
    meter: {start: 20}
    loadout: [hornet, salvoRack, torch, flares, cloak, shield, smokeGrenade, jammer]

enemies:
  grunt: {class: grunt, count: 2, respawn: 2 s}
  captain: {class: captain, skill: 0.7, respawn: 2 s}
  caster: {class: caster, keepDistance: 16, respawn: 2 s}
  warlord: {class: warlord, keepDistance: 4, respawn: 2 s}
