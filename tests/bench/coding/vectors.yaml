# For make-vectors: a small yard in which every table, list and common event turns up at once.
network: {snapshotRate: 30}
map:
  boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]
  spawns: [{position: [-6, 0, 0]}, {position: [6, 0, 2]}, {position: [6, 0, -2]}]
match: {mode: freeForAll, spawnProtection: 0 s}
targeting: {default: {cone: {horizontal: 360, vertical: 180}, lockTime: 100 ms}}
effects: {burn: {duration: 1 s, damage: {amount: 0.5, interval: 0.5 s}, shield: 1.5}}
objects: {health: {kind: pickup, health: 50, posts: [[0, 0.9, 12]]}}
weapons: {hornet: {damage: 2, cooldown: 0.5 s, multiLock: {max: 2}, onHit: {effect: burn}}}
classes: {duelist: null, medic: null, mech: null, ranger: {loadout: [hornet, fragGrenade]}}
