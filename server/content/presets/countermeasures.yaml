# A multi-lock salvo and five answers to it, for any class's loadout. mechs makes a match of them.
targeting:
  default: {}
  salvo:
    range: {max: 45}
    cone: {horizontal: 70, vertical: 60}
    holdCone: {horizontal: 140, vertical: 120}
    lockTime: 0.4 s

effects:
  cloaked: {duration: 4 s, flags: [stealthed], speedScale: 1.25, endsOn: [attack, damage]}
  shielded: {duration: 2.5 s, shield: 60, speedScale: 0.8}
  jammed: {duration: 2.5 s, flags: [jammed]}

objects:
  flare: {kind: decoy, radius: 16, chance: 0.75, speed: 3, gravity: 1, lifetime: 2.5 s}
  smokeCloud: {kind: smoke, radius: 4.5, lifetime: 5 s}

weapons:
  # Its missiles are slow enough to be answered, and turn too well to be outrun.
  salvoRack:
    kind: projectile
    targeting: salvo
    damage: 14
    cooldown: 4 s
    muzzle: [0, 0.5, 0]
    speed: 26
    speedUp: {from: 10, over: 0.6 s}
    radius: 0.15
    lifetime: 3 s
    stagger: 4 frames
    spread: 50
    multiLock: {max: 6, perTarget: 3, interval: 150 ms}
    guidance: {law: pursuit, turnRate: 5 deg/frame, straightFor: 8 frames}

  # A missile that is drawn off still hurts, so step aside.
  flares:
    kind: ability
    cooldown: 7 s
    onUse: {spawn: flare}

  # Lobbed at a locked enemy, it blinds that one. Missiles that are already in flight fly on.
  smokeGrenade:
    kind: grenade
    damage: 0
    startup: 8 frames
    cooldown: 14 s
    speed: 28
    radius: 0.15
    lifetime: 2 s
    splash: {radius: 0}
    onEnd: {spawn: smokeCloud}

  # Every lock, mark and missile loses its owner.
  cloak:
    kind: ability
    startup: 6 frames
    cooldown: 12 s
    onUse: {effect: cloaked}

  shield:
    kind: ability
    cooldown: 9 s
    onUse: {effect: shielded}

  # Takes away its victim's lock and marks, and leaves it only what it can aim by hand.
  jammer:
    kind: hitscan
    converge: true
    damage: 0
    reach: 35
    needsLock: atLaunch
    startup: 12 frames
    cooldown: 10 s
    onHit: {effect: jammed}
