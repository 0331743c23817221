# Two teams of mechs trade missile salvos. Each class has its own answers to them.
extends: [weapons, countermeasures]

match: {mode: teams, spawnProtection: 2 s, fillEveryClass: true}

targeting:
  default:
    range: {max: 45}
    lockTime: 0.2 s

weapons:
  autocannon:
    extends: leadCannon
    damage: 12
    cooldown: 0.4 s
    speed: 90
    clash: {priority: 1, durability: 1}

  siegeCannon:
    extends: leadCannon
    damage: 26
    startup: 10 frames
    cooldown: 1.6 s
    splash: {radius: 3, falloff: 0.5}
    onHit: {knockback: 9}

classes:
  ranger: null # the built-in arena's classes have no place here
  duelist: null
  medic: null
  mech: null

  # Hold boost to dash, and jump in the air to fly. Both drain one tank.
  striker:
    health: 160
    body: {radius: 0.8, height: 3, eye: 1.1}
    loadout: [autocannon, salvoRack, flares, smokeGrenade]
    movement:
      speed: 6.5
      acceleration: 45
      stepHeight: 0.6
      jump: {height: 2, airJumps: 0, superHeight: 0}
      dodge: {cooldown: 1 s}
      boost: {speed: 16, cost: 35}
      flight: {mode: fly, speed: 9, cost: 20}

  bulwark:
    extends: striker
    health: 190
    loadout: [siegeCannon, salvoRack, shield, jammer]
    movement: {speed: 5, boost: {speed: 12}}

  wraith:
    extends: striker
    health: 130
    loadout: [autocannon, salvoRack, cloak, flares, jammer]
    movement: {speed: 8, boost: {speed: 19}}
