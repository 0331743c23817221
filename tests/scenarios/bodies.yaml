# Bodies, not points. They are the default: 0.4 m in radius, 1.8 m high, with the eye at 0.7 m.
parts:
  - &me {name: me, team: red, position: [0, 0.9, 0], aim: [1, 0, 0]}
  - &foe {name: foe, team: blue, position: [15, 0.9, 0]}
  - &giant {<<: *foe, body: {radius: 2.5, height: 8}}
  - &lock {at: 0 s, actor: me, do: lock}
  - &fire {at: 0.5 s, actor: me, do: attack, weapon: w}
  - &homing {kind: projectile, damage: 10, speed: 40, launch: target, guidance: {law: pursuit, turnRate: 8 deg/frame}}
  - &lowWall {boxes: [{min: [14, 0, -3], max: [14.3, 1.1, 3]}]}
  - &headed {default: {weakPoints: {head: {offset: [0, 0.7, 0]}}}}

cases:
  - name: a narrow cone takes an enemy at arm's length
    scenario:
      duration: 0.2 s
      targeting: {default: {cone: {horizontal: 30, vertical: 24}}}
      actors: [*me, {<<: *foe, position: [1, 0.9, 0.5]}]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: foe}]

  - name: the hold cone and the precision cone take in the body too
    scenario:
      duration: 0.5 s
      targeting: {default: {cone: {horizontal: 2, vertical: 2}, holdCone: {horizontal: 2, vertical: 2}}}
      actors: [*me, {<<: *giant, position: [9, 4, 2.5]}]
      timeline: [*lock, {at: 0.3 s, actor: foe, set: {position: [9, 4, 2.8]}}]
    expect: [{type: lock, lockTargetId: foe, at: 0}, {type: lock, lockBreakReason: outOfCone, at: 0.3}]

  - name: a lock holds on a head above a wall, and ends when that goes too
    scenario:
      duration: 2 s
      map: *lowWall
      actors: [*me, *foe]
      timeline: [*lock, {at: 1 s, actor: foe, set: {position: [15, 0.2, 0]}}]
    expect: [{type: lock, lockTargetId: foe}, {type: lock, lockBreakReason: occluded, at: 1.6}]

  - name: a beam sent to a head above a wall earns no weak point
    scenario:
      duration: 1 s
      map: *lowWall
      classes: *headed
      weapons: {w: {kind: hitscan, converge: true, damage: 10}}
      actors: [*me, *foe]
      timeline: [*lock, *fire]
    expect: [{type: damage, verdict: ok, amount: 10}]

  - name: nor does a missile that homes on it
    scenario: {duration: 1.5 s, map: *lowWall, classes: *headed, weapons: {w: *homing}, actors: [*me, *foe], timeline: [*lock, *fire]}
    expect: [{type: damage, verdict: ok, amount: 10}]

  - name: but a rifle that the player aims at it does
    scenario:
      duration: 1 s
      map: *lowWall
      classes: *headed
      weapons: {w: {kind: hitscan, damage: 10}}
      actors: [*me, *foe]
      timeline: [*lock, *fire]
    expect: [{type: damage, verdict: ok, amount: 20}]

  - name: a missile that selects its own target clears the wall too
    scenario: {duration: 1.5 s, map: *lowWall, weapons: {w: {<<: *homing, select: nearest}}, actors: [*me, *foe], timeline: [*fire]}
    expect: [{type: damage, verdict: ok, amount: 10}]

  - name: and so does one that flies to a frozen point
    scenario:
      duration: 1.5 s
      map: *lowWall
      weapons: {w: {<<: *homing, guidance: {law: pursuit, turnRate: 8 deg/frame, tracking: snapshot}}}
      actors: [*me, *foe]
      timeline: [*lock, *fire]
    expect: [{type: damage, verdict: ok, amount: 10}]

  - name: a swing with no lock reaches a head over a wall
    scenario:
      duration: 1 s
      map: {boxes: [{min: [1, 0, -3], max: [1.2, 1.4, 3]}]}
      weapons: {w: {kind: melee, damage: 10}}
      actors: [*me, {<<: *foe, position: [1.7, 0.9, 0]}]
      timeline: [*fire]
    expect: [{type: damage, verdict: ok, amount: 10}]

  - name: a lunge ends in reach of a giant's side
    scenario:
      duration: 2 s
      weapons: {w: {kind: lunge, damage: 10, speed: 20, lifetime: 1 s}}
      actors: [*me, {<<: *giant, position: [15, 4, 0]}]
      timeline: [*lock, *fire]
    expect: [{type: damage, verdict: ok, amount: 10}]

  - name: a teleport strikes the giant that it appears beside
    scenario:
      duration: 1 s
      weapons: {w: {kind: teleport, damage: 10, maxRange: 20}}
      actors: [*me, {<<: *giant, position: [15, 4, 0]}]
      timeline: [*lock, *fire]
    expect: [{type: damage, verdict: ok, amount: 10}]
