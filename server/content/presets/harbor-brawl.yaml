# The three-orb super of Harbor Brawl, before and after its refactor.
#
# The frame counts and turn rates are published. The speed, sizes, damage and jump are assumed:
# orbs at 5.5 m/s, a hit radius of 0.65 m (orb and body), and a jump of 2 m that lasts 42 frames.
weapons:
  orbsBefore:
    kind: projectile
    damage: 12
    needsLock: atLaunch
    meterCost: 100
    recovery: 20 frames
    hitstun: 12 frames
    blockstun: 8 frames
    speed: 5.5
    radius: 0.25
    count: 3
    stagger: 8 frames
    lifetime: 74 frames # the last orb leaves at frame 16, and the super is over at frame 90
    clash: {priority: 3, durability: 1}
    guidance: {law: pursuit, turnRate: 45 deg/frame}

  orbsAfter:
    extends: orbsBefore
    counterHit: {from: 4 frames, for: 2 frames} # in the straight flight; where in it is assumed
    guidance:
      turnRate: 8 deg/frame
      straightFor: 18 frames
      slowdown: {by: 0.12, for: 1 s}
      tracking: snapshot
      snapshotAt: 10 frames
      airborneAfter: 30 frames

  jab: # earns the meter back, in a match; no study uses it
    kind: melee
    damage: 8
    reach: 1.5
    startup: 4 frames
    recovery: 10 frames
    hitstun: 12 frames

classes:
  brawler:
    body: {radius: 0.4, height: 1.8, eye: 0}
    loadout: [orbsAfter, orbsBefore, jab]
    meter: {start: 100, perDamageDealt: 2.5}
    movement:
      speed: 4
      gravity: 32.65 # 8 x 2 m / (0.7 s)^2
      jump: {height: 2, superHeight: 3.5}
