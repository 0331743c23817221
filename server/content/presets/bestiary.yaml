# Classes for enemies: an add, an elite, a caster and a boss. `enemies` puts them in an
# arena, as pve and boss do.
targeting:
  default: {}
  hunter:
    range: {max: 60}
    cone: {horizontal: 120, vertical: 120}
    lockTime: 0.3 s

weapons:
  gruntClub:
    kind: melee
    targeting: hunter
    damage: 8
    reach: 2.2
    startup: 24 frames
    recovery: 24 frames
    hitstun: 10 frames
    blockstun: 8 frames
    counterHit: {for: 24 frames}

  # Closes the last few metres on somebody who backs away.
  gruntLeap:
    extends: gruntClub
    kind: lunge
    damage: 10
    startup: 14 frames
    whiffRecovery: 20 frames
    cooldown: 3 s
    counterHit: {for: 0 s}
    speed: 18
    lifetime: 24 frames
    guidance: {law: pursuit, turnRate: 3 deg/frame}

  captainGlaive:
    extends: gruntClub
    damage: 16
    reach: 3.2
    arc: 120
    cleave: all

  captainCharge:
    kind: charge
    targeting: hunter
    damage: 28
    needsLock: atLaunch
    superArmor: true
    startup: 45 frames
    recovery: 30 frames
    whiffRecovery: 45 frames
    cooldown: 8 s
    hitstun: 30 frames
    blockstun: 20 frames
    speed: 22
    lifetime: 1 s
    guidance: {law: pursuit, turnRate: 1.5 deg/frame, plane: horizontal}

  casterBolt:
    kind: projectile
    targeting: hunter
    damage: 8
    needsLock: atLaunch
    startup: 20 frames
    cooldown: 1.5 s
    speed: 18
    radius: 0.25
    lifetime: 3 s
    clash: {priority: 1, durability: 1}
    guidance: {law: pursuit, turnRate: 2 deg/frame, straightFor: 12 frames}

  # Under `tiers: strict` the cast draws every fresh lock, and any hit during it cancels it.
  casterDoom:
    extends: casterBolt
    damage: 70
    lethalCast: true
    startup: 2.5 s
    cooldown: 14 s
    counterHit: {for: 2.5 s}
    radius: 0.6
    clash: {priority: 4, durability: 4}

  warlordBarrage:
    extends: casterBolt
    superArmor: true
    startup: 40 frames
    recovery: 6 frames # so that it stands its ground, armoured, until the last shot
    cooldown: 5 s
    speed: 22
    count: 8
    stagger: 5 frames
    spread: 70
    guidance: {turnRate: 3 deg/frame}

  warlordSweep:
    extends: captainGlaive
    damage: 28
    superArmor: true
    reach: 5
    arc: 200
    startup: 45 frames
    hitstun: 24 frames
    counterHit: {for: 0 s}

  warlordMortar:
    kind: grenade
    targeting: hunter
    damage: 30
    needsLock: atLaunch
    startup: 30 frames
    cooldown: 5 s
    speed: 22
    radius: 0.3
    splash: {radius: 4, falloff: 0.5}

classes:
  grunt:
    playable: false
    health: 80
    loadout: [gruntClub, gruntLeap]
    movement: {speed: 6.5, attackSpeedFactor: 0.5}

  captain:
    extends: grunt
    tier: elite
    health: 400
    threat: 0.3
    body: {radius: 0.5, height: 2.1, eye: 0.8, solid: true}
    loadout: [captainGlaive, captainCharge]
    movement: {speed: 5}

  caster:
    extends: grunt
    health: 120
    threat: 0.2
    loadout: [casterDoom, casterBolt]
    movement: {speed: 4}

  warlord:
    extends: grunt
    tier: boss
    health: 2400
    threat: 0.5
    body: {radius: 1.2, height: 4, eye: 1.2, solid: true}
    loadout: [warlordSweep, warlordBarrage, warlordMortar, captainCharge]
    movement: {speed: 3, stepHeight: 0.8}
    weakPoints:
      head: {offset: [0.6, 1.5, 0], radius: 0.5, damageScale: 2, health: 400}
