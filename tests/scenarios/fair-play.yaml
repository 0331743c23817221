# Fair play. Bodies are the default: 0.4 m in radius, 1.8 m high, with the eye at 0.7 m.
parts:
  - &me {name: me, team: red, position: [0, 0.9, 0], aim: [1, 0, 0]}
  - &foe {name: foe, team: blue, position: [15, 0.9, 0]}
  - &lock {at: 0 s, actor: me, do: lock}
  - &fire {at: 0.5 s, actor: me, do: attack, weapon: w}
  - &seeker {kind: projectile, damage: 10, speed: 40, needsLock: atLaunch, launch: target, guidance: {law: pursuit, turnRate: 8 deg/frame}}
  - &beam {kind: hitscan, converge: true, damage: 10, needsLock: atLaunch}
  - &pistol {kind: hitscan, damage: 1}
  - &lowWall {boxes: [{min: [14, 0, -3], max: [14.3, 1.1, 3]}]}

cases:
  - name: an enemy at arm's length is locked before a far one
    scenario:
      duration: 0.2 s
      actors: [*me, {<<: *foe, position: [1.4, 0.9, 0]}, {<<: *foe, name: far, position: [30, 0.9, 8]}]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: foe}]

  - name: an enemy at arm's length behind is not
    scenario: {duration: 0.2 s, actors: [*me, {<<: *foe, position: [-1.4, 0.9, 0]}], timeline: [*lock]}
    expect: [{type: lockFailed}]

  - name: a head above a low wall is locked, and the missile clears the wall
    scenario: {duration: 1.5 s, map: *lowWall, weapons: {w: *seeker}, actors: [*me, *foe], timeline: [*lock, *fire]}
    expect: [{type: lock, lockTargetId: foe}, {type: damage, victimId: foe, verdict: ok}]

  - name: sightTo centre hides the half hidden
    scenario: {duration: 0.2 s, map: *lowWall, targeting: {default: {sightTo: centre}}, actors: [*me, *foe], timeline: [*lock]}
    expect: [{type: lockFailed}]

  - name: a swing reaches a giant that it touches
    scenario:
      duration: 1 s
      weapons: {w: {kind: melee, damage: 10}}
      actors: [*me, {<<: *foe, position: [3, 4, 0], body: {radius: 2.5, height: 8}}]
      timeline: [*fire]
    expect: [{type: damage, victimId: foe, verdict: ok}]

  - name: a pistol's lock does not carry a short-range rocket
    scenario:
      duration: 1.5 s
      targeting: {short: {range: {max: 10}}}
      weapons: {pistol: *pistol, w: {<<: *seeker, targeting: short}}
      actors: [*me, *foe]
      timeline: [{<<: *lock, weapon: pistol}, {<<: *fire, claim: {lockTargetId: foe, switchSeq: 1, age: 50 ms}}]
    expect: [{type: attack, verdict: unfitLock}]
    never: [{type: launched}]

  - name: a swap does not skip a slow weapon's lock time
    scenario:
      duration: 2 s
      targeting: {slow: {lockTime: 1 s}}
      weapons: {pistol: *pistol, w: {<<: *seeker, targeting: slow}}
      actors: [*me, *foe]
      timeline:
        - {<<: *lock, weapon: pistol}
        - {<<: *fire, claim: {lockTargetId: foe, switchSeq: 1, age: 50 ms}}
        - {<<: *fire, at: 1.2 s}
    expect:
      - {type: lock, phase: acquiring, at: 0.5, switchSeq: 1}
      - {type: attack, verdict: stillAcquiring}
      - {type: lock, phase: locked, at: 1}
      - {type: attack, verdict: ok}

  - name: a late claim on a lock that still holds is honoured
    scenario:
      duration: 2 s
      weapons: {w: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {<<: *fire, at: 1.5 s, claim: {lockTargetId: foe, switchSeq: 1, age: 600 ms}}]
    expect: [{type: attack, verdict: ok}, {type: damage, victimId: foe, amount: 10}]

  - name: a late claim on a lock that ended before the window is too old
    scenario:
      duration: 2 s
      weapons: {w: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {at: 1 s, actor: me, do: unlock}, {<<: *fire, at: 1.5 s, claim: {lockTargetId: foe, switchSeq: 1, age: 600 ms}}]
    expect: [{type: attack, verdict: tooOld}]
    never: [{type: damage}]

  - name: leaving under fire gives the kill
    scenario:
      duration: 2 s
      weapons: {w: {kind: hitscan, damage: 90}}
      actors: [*me, *foe]
      timeline: [*fire, {at: 1 s, actor: foe, do: leave}]
    expect: [{type: died, actorId: foe, killerId: me}]
