// What the seeded matches are played in: YAML that goes after a map, and a script.
#ifndef ARENAS_H
#define ARENAS_H

// Salvos, effects, smoke and decoys. The classes come last, so that more can follow.
#define MECHS \
    "extends: countermeasures\n" \
    "match: {mode: freeForAll, spawnProtection: 0 s}\n" \
    "targeting:\n" \
    "  default: &steady {breakOn: {dodge: false}, lockTime: 100 ms, smokeGrace: 0 s}\n" \
    "  salvo: *steady\n" \
    "effects:\n" \
    "  burn: {duration: 2 s, damage: {amount: 2, interval: 0.5 s}, damageTakenScale: 1.2}\n" \
    "  cloaked: {duration: 1 s}\n" \
    "  jammed: {duration: 0.5 s}\n" \
    "objects: {smokeCloud: {radius: 3, lifetime: 1 s}}\n" \
    "weapons:\n" \
    "  salvoRack: {cooldown: 0.5 s, whileDodging: true, multiLock: {interval: 50 ms}}\n" \
    "  torch: {extends: pulseRifle, whileDodging: true, onHit: {effect: burn, knockback: 6}}\n" \
    "  flares: {cooldown: 0.5 s}\n" \
    "  jammer: {cooldown: 0.5 s}\n" \
    "classes:\n" \
    "  ranger:\n" \
    "    body: {radius: 0.8, solid: true}\n" \
    "    loadout: [salvoRack, flares, torch, jammer, shield, smokeGrenade, cloak]\n"

// A zone, pickups and doors, for the script below.
#define OBJECTIVE \
    "match: {mode: freeForAll, spawnProtection: 0 s, killScore: 0, scoreLimit: 1000}\n" \
    "effects: {haste: {duration: 1 s, speedScale: 1.4}}\n" \
    "objects:\n" \
    "  hill: {kind: zone, radius: 6}\n" \
    "  door: {kind: barrier, size: [0.3, 3, 5], health: 20}\n" \
    "  pack: {kind: pickup, radius: 3, health: 25, ammo: full, respawn: 1 s,\n" \
    "         posts: [[-4, 0.9, 0], [4, 0.9, 0]]}\n" \
    "  boots: {kind: pickup, radius: 3, effect: haste, respawn: never, posts: [[0, 0.9, 4]]}\n"

#define RAIDER "enemies: {raider: {class: duelist, count: 0}}\n"

// It scores the hill, moves a door and brings in an enemy. After 7 s it clears up and is quiet, so
// that the clients can be seen to converge.
static const char objective_script[] =
    "local hill, door, raider\n"
    "local beats = 0\n"
    "function on.round()\n"
    "  hill = game.spawn{object = 'hill', position = {0, 1, 0}}\n"
    "  if game.settings.raider then raider = game.spawn{enemy = 'raider'} end\n"
    "end\n"
    "game.every(0.5, function()\n"
    "  beats = beats + 1\n"
    "  if door then game.remove(door) end\n"
    "  if beats == 14 and raider then game.remove(raider) end\n"
    "  if beats >= 14 then return end\n"
    "  door = game.spawn{object = 'door', position = {game.random() * 12 - 6, 1.5, 0}}\n"
    "  for _, actor in ipairs(game.inside(hill)) do\n"
    "    game.score{playerId = actor.playerId, points = 1}\n"
    "    game.publish('holder', actor.name)\n"
    "  end\n"
    "end)\n";

#endif
