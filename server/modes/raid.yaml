# A raid for four: fight through the hall, and kill the warlord in its lair.
extends: bestiary

script: raid.lua
scriptSettings:
  lives: 10 # the party loses when it has died this often
  guards: [[-12, 0, -4], [-12, 0, 4], [-8, 0, 0]]
  gate: [0, 3, 0]
  entrance: [3, 1.6, 0] # where the party is gathered, just inside the gate
  lair: [18, 3, 0]
  throne: [24, 0, 0]
  waveSeconds: 10 # between grunts, once the cells are open
  cells:
    - {door: [16, 3, -14.5], post: [16, 0, -18]}
    - {door: [16, 3, 14.5], post: [16, 0, 18]}

match:
  mode: pve
  teams: [players, enemies]
  fill: 4
  respawn: 6 s
  spawnProtection: 2 s

targeting:
  default:
    addCap: {factor: 0.3, exceptWithin: 2}

classes:
  warlord: {health: 4000}
  keeper: {extends: caster, health: 300}
  furiousWarlord:
    extends: warlord
    loadout: [warlordSweep, warlordBarrage, warlordMortar, captainCharge, gruntLeap]
    movement: {speed: 5.5}

enemies:
  guard: {class: captain, count: 0, keepDistance: 2.4}
  grunt: {class: grunt, count: 0}
  keeper: {class: keeper, count: 0, keepDistance: 14, strafe: 0.6}
  warlord: {class: warlord, count: 0, keepDistance: 4, strafe: 0.1, turnRate: 120 deg/s}

effects:
  ward: {duration: 1 h, flags: [phased, invulnerable]}

objects:
  gate: {kind: barrier, size: [1, 6, 6]}
  door: {kind: barrier, size: [4, 6, 1]}
  lair: {kind: zone, size: [28, 6, 28]}
  health:
    kind: pickup
    health: 60
    respawn: 15 s
    posts: [[-4, 0.9, -6], [-4, 0.9, 6], [5, 0.9, -11], [5, 0.9, 11], [29, 0.9, -11], [29, 0.9, 11]]
  ammo: {kind: pickup, ammo: full, respawn: 15 s, posts: [[8, 0.9, 0]]}

map:
  boxes:
    - {min: [-33, -1, -22], max: [33, 0, 22]} # the floor
    - {min: [-33, 6, -22], max: [33, 7, 22]} # the ceiling
    - {min: [-33, 0, -8], max: [-32, 6, 8]} # the hall
    - {min: [-33, 0, -22], max: [-0.5, 6, -8]}
    - {min: [-33, 0, 8], max: [-0.5, 6, 22]}
    - {min: [-21, 0, -1.5], max: [-20, 1.2, 1.5], kind: cover}
    - {min: [-0.5, 0, -22], max: [0.5, 6, -3]} # either side of the gate
    - {min: [-0.5, 0, 3], max: [0.5, 6, 22]}
    - {min: [32, 0, -14], max: [33, 6, 14]} # the lair, with a cell on each side
    - {min: [0.5, 0, -22], max: [14, 6, -14]}
    - {min: [18, 0, -22], max: [33, 6, -14]}
    - {min: [14, 0, -22], max: [18, 6, -21]}
    - {min: [0.5, 0, 14], max: [14, 6, 22]}
    - {min: [18, 0, 14], max: [33, 6, 22]}
    - {min: [14, 0, 21], max: [18, 6, 22]}
    - {min: [9, 0, -8], max: [11, 6, -6]} # pillars
    - {min: [9, 0, 6], max: [11, 6, 8]}
    - {min: [21, 0, -8], max: [23, 6, -6]}
    - {min: [21, 0, 6], max: [23, 6, 8]}
  spawns:
    - {position: [-28, 0, -1.5], team: 1}
    - {position: [-28, 0, 1.5], team: 1}
    - {position: [-28, 0, -4.5], team: 1}
    - {position: [-28, 0, 4.5], team: 1}
