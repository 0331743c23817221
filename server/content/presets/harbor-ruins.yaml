# The bridge of Harbor Ruins, which two shield grunts and a spear captain hold. harbor-ruins-before
# and harbor-ruins-after add the targeting. Only the cast is published: every size, speed and
# weapon here is assumed.
extends: bestiary

match: {mode: pve, teams: [players, enemies], elimination: true}

map:
  boxes:
    - {min: [-16, -1, -4], max: [16, 0, 4]} # the deck
    - {min: [-16, 0, -4.4], max: [16, 1.1, -4], kind: cover} # parapets
    - {min: [-16, 0, 4], max: [16, 1.1, 4.4], kind: cover}
    - {min: [-17, -1, -4.4], max: [-16, 6, 4.4]} # gatehouses
    - {min: [16, -1, -4.4], max: [17, 6, 4.4]}
  spawns:
    - {position: [-8, 0, 0], team: 1}
    - {position: [-10, 0, -2], team: 1}
    - {position: [-10, 0, 2], team: 1}
    - {position: [-12, 0, 0], team: 1}

weapons:
  ruinsSword:
    kind: melee
    damage: 18
    reach: 2.4
    startup: 9 frames
    recovery: 15 frames
    hitstun: 12 frames
  ruinsHeavy:
    extends: ruinsSword
    damage: 40
    reach: 2.8
    arc: 140
    cleave: all
    startup: 40 frames
    recovery: 24 frames
    hitstun: 24 frames

classes:
  ranger: null # the built-in arena's classes have no place here
  duelist: null
  medic: null
  mech: null
  adventurer:
    health: 150
    loadout: [ruinsSword, ruinsHeavy]
    parry: {cooldown: 20 frames, stun: 30 frames}
    movement: {speed: 5, attackSpeedFactor: 0.4}
  shieldGrunt:
    extends: grunt
    health: 120
    loadout: [gruntClub]
    movement: {speed: 4, attackSpeedFactor: 0.3}
  spearCaptain:
    extends: captain
    health: 220
    loadout: [captainGlaive]
    movement: {speed: 3, attackSpeedFactor: 0.3}

enemies:
  shieldGrunt:
    class: shieldGrunt
    count: 2
    posts: [[0, 0, -2], [0, 0, 2]]
    keepDistance: 1.8
    strafe: 0.6
  spearCaptain:
    class: spearCaptain
    posts: [[3, 0, 0]]
    keepDistance: 2.8
