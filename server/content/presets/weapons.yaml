# A weapon of each kind but `ability`, and of each guidance law. The built-in arena has them all.
targeting:
  default: {}
  closeQuarters:
    range: {max: 14}
    flyerRange: 5
    soft: whileAttacking
  allies:
    targets: allies

weapons:
  # The all-rounder. It turns on a 4.5 m circle, so a late dodge or a pillar beats it.
  hornet:
    kind: projectile
    damage: 16
    needsLock: atLaunch
    cooldown: 0.6 s
    speed: 28
    radius: 0.15
    lifetime: 2.5 s
    guidance: {law: pursuit, turnRate: 6 deg/frame, straightFor: 4 frames}

  # Leads its target, but only while the lock is held.
  harpoon:
    kind: projectile
    damage: 34
    needsLock: throughout
    startup: 12 frames
    recovery: 12 frames
    cooldown: 3 s
    hitstun: 20 frames
    blockstun: 10 frames
    speed: 36
    speedUp: {from: 10, over: 0.5 s}
    radius: 0.2
    lifetime: 3 s
    clash: {priority: 2, durability: 2}
    guidance: {law: intercept, turnRate: 3 deg/frame, straightFor: 8 frames}

  # A fire-and-forget fan that closes in from both sides.
  swarmRack:
    kind: projectile
    damage: 6
    magazine: 2
    reload: 4 s
    cooldown: 1 s
    muzzle: [0, 0.5, 0]
    speed: 24
    radius: 0.1
    lifetime: 3 s
    count: 6
    stagger: 3 frames
    spread: 50
    select: nearest
    clash: {priority: 1, durability: 1}
    onReflect: strip
    guidance:
      law: pn
      gain: 3
      turnRate: 5 deg/frame
      straightFor: 6 frames
      velocityMatch: {gain: 1.2, turnRate: 7 deg/frame, minDistance: 6, minTargetSpeed: 12}

  # Aimed once, at the intercept. Any change of course beats it.
  leadCannon:
    kind: projectile
    damage: 24
    cooldown: 1.2 s
    speed: 60
    radius: 0.2
    maxRange: 80
    launch: lead
    clash: {priority: 3, durability: 3}

  pulseRifle:
    kind: hitscan
    damage: 7
    reach: 60
    cooldown: 8 frames
    magazine: 18
    reserve: 180
    reload: 1.5 s

  # Area lock: it goes to the locked target whatever the facing.
  lockBeam:
    kind: hitscan
    converge: true
    damage: 10
    reach: 30
    needsLock: atLaunch
    startup: 10 frames
    cooldown: 1 s

  sabre:
    kind: melee
    targeting: closeQuarters
    damage: 22
    reach: 2.4
    arc: 100
    startup: 7 frames
    recovery: 13 frames
    hitstun: 14 frames
    blockstun: 8 frames
    counterHit: {for: 7 frames}

  pounce:
    kind: lunge
    targeting: closeQuarters
    damage: 26
    reach: 2.2
    startup: 10 frames
    recovery: 10 frames
    whiffRecovery: 24 frames
    cooldown: 2 s
    hitstun: 18 frames
    blockstun: 10 frames
    speed: 20
    lifetime: 18 frames
    guidance: {law: pursuit, turnRate: 4 deg/frame}

  cometRam:
    kind: charge
    damage: 30
    needsLock: atLaunch
    startup: 20 frames
    recovery: 16 frames
    whiffRecovery: 24 frames
    cooldown: 5 s
    hitstun: 24 frames
    blockstun: 14 frames
    speed: 26
    lifetime: 50 frames
    launch: target
    guidance: {law: pursuit, turnRate: 2 deg/frame}

  blinkStrike:
    kind: teleport
    targeting: closeQuarters
    damage: 35
    needsLock: atLaunch
    meterCost: 50
    reach: 3
    maxRange: 18
    startup: 18 frames
    recovery: 20 frames
    hitstun: 20 frames

  fragGrenade:
    kind: grenade
    damage: 40
    startup: 12 frames
    cooldown: 1.5 s
    magazine: 3
    speed: 24
    radius: 0.12
    lifetime: 3 s
    splash: {radius: 4, falloff: 0.6}

  mendingDart:
    kind: projectile
    targeting: allies
    damage: -25
    cooldown: 1.5 s
    speed: 30
    radius: 0.3
    lifetime: 2 s
    guidance: {law: pursuit, turnRate: 12 deg/frame}
