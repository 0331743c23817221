# One missile in four bands of turn rate. Nothing else differs, so they can be compared.
weapons:
  turnSluggish: # 2 to 3 degrees a frame: circling at mid range beats it
    kind: projectile
    damage: 15
    needsLock: atLaunch
    cooldown: 1 s
    speed: 20
    radius: 0.15
    lifetime: 3 s
    launch: target
    guidance: {law: pursuit, turnRate: 2.5 deg/frame}
  turnCapable: # 5 to 7
    extends: turnSluggish
    guidance: {turnRate: 6 deg/frame}
  turnAggressive: # 10 to 12
    extends: turnSluggish
    guidance: {turnRate: 11 deg/frame}
  turnUnlimited:
    extends: turnSluggish
    guidance: {turnRate: unlimited}
