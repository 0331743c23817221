# Corners of the weapon rules. Each expected value follows from docs/weapons.md by arithmetic.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &bolt {kind: projectile, damage: 10, speed: 20, lifetime: 3 s}
  - &seeker {<<: *bolt, select: nearest, guidance: &homing {law: pursuit, turnRate: 8 deg/frame}}
  - &orb {<<: *bolt, radius: 0.2, clash: {priority: 1, durability: 1}}
  - &fire {at: 0 s, actor: me, do: attack, weapon: w}
  - &lock {at: 0 s, actor: me, do: lock}

cases:
  - name: a swing straight up covers a cone
    scenario:
      duration: 0.1 s
      weapons: {w: {kind: melee, damage: 10, reach: 3, arc: 90, cleave: all}}
      actors:
        - {<<: *me, aim: [0, 1, 0]}
        - {<<: *foe, position: [-1, 2, 0]}
        - {<<: *foe, name: level, position: [2, 0, 0]}
        - {<<: *foe, name: below, position: [0, -2, 0]}
      timeline: [*fire]
    count: [{type: damage, victimId: foe, times: 1}, {type: damage, times: 1}]

  - name: reach runs from the eye to the nearest point of the body
    scenario:
      duration: 1 s
      weapons: {w: {kind: melee, damage: 10}}
      actors: [{name: me, team: red, position: [0, 0, 0]}, {name: foe, team: blue, position: [2.41, 0, 0]}]
      timeline: [*fire, {at: 0.5 s, actor: foe, set: {position: [2.38, 0, 0]}}, {<<: *fire, at: 0.5 s}]
    count: [{type: damage, times: 1}, {type: damage, at: 0.5, times: 1}]

  - name: a shot falls on the cap of a tall body, and passes its shoulder
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, lifetime: 1 s}}
      actors: [{<<: *me, position: [0, 10, 0], aim: [0, -1, 0]}, {name: foe, team: blue, position: [0, 0, 0]}]
      timeline: [*fire, {at: 0.6 s, actor: me, set: {position: [-5, 0.85, 0.3], aim: [1, 0, 0]}}, {<<: *fire, at: 0.6 s}]
    expect: [{type: projectileEnded, cause: hit, near: [0, 0.9, 0, 0.01]}, {type: projectileEnded, cause: expired}]

  - name: smoke and hazards let a shot through, and cover does not
    scenario:
      duration: 1.5 s
      map:
        boxes:
          - {min: [3, -2, -2], max: [4, 2, 2], kind: smoke}
          - {min: [6, -2, -2], max: [7, 2, 2], kind: hazard}
          - {min: [9, -2, -2], max: [10, 2, 2], kind: cover}
      weapons: {w: {<<: *bolt, radius: 0.25}}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [{type: projectileEnded, cause: wall, near: [8.75, 0, 0, 0.01]}]

  - name: a shot that turns sharply out of open space still meets the wall
    scenario:
      duration: 2 s
      map: {boxes: [{min: [0, -5, 1], max: [30, 5, 1.05]}]}
      targeting: {default: {sight: none}}
      weapons: {w: {<<: *seeker, guidance: {law: pursuit, turnRate: unlimited, straightFor: 0.5 s}}}
      actors: [*me, {<<: *foe, position: [10, 0, 10]}]
      timeline: [*fire]
    expect: [{type: projectileEnded, cause: wall, near: [10, 0, 1, 0.01]}]

  - name: the range is the path flown, not the distance from the launch
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, maxRange: 40, guidance: {law: pursuit, turnRate: 180 deg/s}}}
      actors: [*me, {<<: *foe, position: [0, 0, 6]}]
      timeline: [*fire]
    expect: [{type: projectileEnded, at: 2, cause: range, near: [0, 0, 0, 0.5]}] # one lap

  - name: a missile goes back and forth between two parries
    scenario:
      duration: 3.5 s
      weapons: {w: {<<: *seeker, lifetime: 4 s}}
      actors: [*me, *foe]
      timeline: [*fire, {at: 0.9 s, actor: foe, do: parry}, {at: 1.85 s, actor: me, do: parry}]
    expect:
      - {type: reflected, actorId: foe, targetId: me}
      - {type: reflected, actorId: me, targetId: foe}
      - {type: damage, at: 2.89, actorId: me, victimId: foe, amount: 10}
    count: [{type: damage, verdict: parried, amount: 0, times: 2}]

  - name: a reflected shot changes sides, and earns its parrier the kill
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, damage: 500}}
      actors: [*me, *foe, {<<: *foe, name: friend, position: [10, 0, 30]}]
      timeline: [*fire, {at: 0.9 s, actor: foe, do: parry}, {at: 1 s, actor: friend, set: {position: [10, 0, 0]}}]
    expect: [{type: damage, victimId: me, amount: 500}, {type: died, actorId: me, killerId: foe}]
    never: [{type: damage, victimId: friend}]

  - name: a reflection has nobody to home on once its sender has left
    scenario:
      duration: 3.5 s
      weapons: {w: *seeker}
      actors: [*me, *foe]
      timeline: [*fire, {at: 0.5 s, actor: me, do: leave}, {at: 0.9 s, actor: foe, do: parry}]
    expect: [{type: reflected, targetId: 0}, {type: projectileEnded, at: 3, cause: expired, near: [-21, 0, 0, 0.4]}]

  - name: a reflected shot clashes with the next of its own volley
    scenario:
      duration: 2 s
      weapons: {w: {<<: *orb, count: 2, stagger: 0.5 s}}
      actors: [*me, *foe]
      timeline: [*fire, {at: 0.9 s, actor: foe, do: parry}]
    count: [{type: projectileEnded, cause: clash, near: [14.3, 0, 0, 0.5], times: 2}]

  - name: shots that cross within one tick clash
    scenario:
      tickRate: 20
      duration: 1 s
      weapons: {w: {<<: *orb, speed: 300}}
      actors: [*me, {<<: *foe, position: [20, 20, 0], aim: [0, -1, 0]}]
      timeline: [*fire, {<<: *fire, actor: foe}]
    count: [{type: projectileEnded, cause: clash, near: [20, 0, 0, 0.4], times: 2}]

  - name: shots whose paths cross at different moments do not
    scenario:
      tickRate: 20
      duration: 1 s
      weapons: {w: {<<: *orb, speed: 300}}
      actors: [*me, {<<: *foe, position: [20, 24, 0], aim: [0, -1, 0]}]
      timeline: [*fire, {<<: *fire, actor: foe}]
    never: [{type: projectileEnded, cause: clash}]

  - name: any two of four teams clash, and allies do not
    scenario:
      duration: 0.9 s
      weapons: {w: *orb}
      actors:
        - *me
        - *foe
        - {<<: *me, name: a, team: green, position: [0, 0, 5]}
        - {<<: *foe, name: b, team: gold, position: [20, 0, 5]}
        - {<<: *me, name: c, team: green, position: [0, 0, 10]}
        - {<<: *foe, name: d, team: red, position: [20, 0, 10]}
        - {<<: *me, name: e, team: gold, position: [0, 0, 15]}
        - {<<: *foe, name: f, team: gold, position: [20, 0, 15]}
      timeline: [*fire, {<<: *fire, actor: foe}, {<<: *fire, actor: a}, {<<: *fire, actor: b},
                 {<<: *fire, actor: c}, {<<: *fire, actor: d}, {<<: *fire, actor: e}, {<<: *fire, actor: f}]
    count: [{type: projectileEnded, cause: clash, times: 6}]
    never: [{type: projectileEnded, actorId: e}, {type: projectileEnded, actorId: f}]

  - name: each shot of a volley has its own age and life
    scenario:
      duration: 2 s
      weapons: {w: {<<: *seeker, count: 2, stagger: 0.5 s, lifetime: 0.3 s, guidance: {<<: *homing, straightFor: 0.3 s}}}
      actors: [*me, {<<: *foe, position: [0, 0, 20]}]
      timeline: [*fire]
    expect: [{type: projectileEnded, at: 0.29, near: [6, 0, 0, 0.01]}, {type: projectileEnded, at: 0.79, near: [6, 0, 0, 0.01]}]

  - name: a startup keeps the claimed target through a switch
    scenario:
      duration: 2 s
      weapons: {w: {<<: *seeker, select: locked, needsLock: atLaunch, startup: 0.5 s}}
      actors: [*me, *foe, {<<: *foe, name: other, position: [25, 0, 8]}]
      timeline: [*lock, *fire, {at: 0.2 s, actor: me, do: cycleRight}]
    expect: [{type: lock, lockTargetId: other}, {type: launched, at: 0.5, targetId: foe}, {type: damage, victimId: foe, lockTargetId: foe, switchSeq: 1}]

  - name: a missile flies on through a swap and the death of its owner
    scenario:
      duration: 2 s
      weapons: {w: *seeker, other: {kind: melee, damage: 1}}
      actors: [*me, {<<: *foe, position: [20, 0, 8]}]
      timeline: [*fire, {<<: *fire, at: 0.1 s, weapon: other}, {at: 0.2 s, actor: me, set: {health: 0}}, {<<: *fire, at: 0.3 s}]
    expect: [{type: died, actorId: me}, {type: attack, weapon: w, verdict: busy}, {type: damage, actorId: me, weapon: w, amount: 10}]

  - name: a cloaked bystander is still hit
    scenario:
      duration: 1.5 s
      weapons: {w: *seeker}
      actors: [*me, {<<: *foe, flags: [stealthed]}]
      timeline: [*fire]
    expect: [{type: launched, targetId: 0}, {type: damage, victimId: foe, amount: 10}]

  - name: healing is not clamped in its event, only in health
    scenario:
      duration: 2 s
      weapons: {w: {kind: hitscan, damage: -50}, blow: {kind: hitscan, damage: 60}}
      actors: [*me, {<<: *foe, name: ally, team: red, position: [5, 0, 0]}, *foe]
      timeline:
        - {at: 0.1 s, actor: ally, set: {health: 90}}
        - {<<: *fire, at: 0.2 s}
        - {<<: *fire, at: 0.5 s, actor: foe, weapon: blow}
        - {<<: *fire, at: 1 s, actor: foe, weapon: blow}
    expect: [{type: damage, victimId: ally, amount: -50}, {type: died, at: 1, actorId: ally}]

  - name: a grenade lands where its target stood, and splash stops at a wall
    scenario:
      duration: 3 s
      map: {boxes: [{min: [-30, -2, -30], max: [30, -0.5, 30]}, {min: [15, -1, -1.2], max: [25, 3, -1]}]}
      weapons: {w: {kind: grenade, damage: 10, speed: 20, needsLock: atLaunch}}
      actors: [*me, {<<: *foe, threat: 1}, {<<: *foe, name: hidden, position: [20, 0, -2]}]
      timeline: [*lock, *fire, {at: 0.2 s, actor: foe, set: {position: [20, 0, 2]}}]
    expect: [{type: projectileEnded, cause: wall, near: [20, -0.5, 0, 0.1]}]
    count: [{type: damage, victimId: foe, amount: 10, times: 1}, {type: damage, victimId: hidden, verdict: occluded, times: 1}]
