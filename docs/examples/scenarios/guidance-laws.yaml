# One missile and a fast crossing target, for `plot --laws`.
duration: 2.5 s

weapons:
  missile:
    kind: projectile
    damage: 20
    speed: 20
    select: nearest
    guidance: {law: pursuit, turnRate: 3 deg/frame, straightFor: 10 frames}

actors:
  - {name: launcher, team: red, position: [0, 0.9, 0]}
  - {name: drone, team: blue, position: [24, 5, -8], velocity: [0, 0, 10]}

timeline:
  - {at: 0 s, actor: launcher, do: attack, weapon: missile}
