# Acquisition, locks and claims on other axes, bodies and tick rates, and at the rules' edges.
parts:
  - &me {name: me, team: red, position: [100, 50, -70], aim: [0, 0, -3]}   # its right is +X
  - &foe {name: foe, team: blue, position: [100, 50.7, -90]}
  - &lock {at: 0 s, actor: me, do: lock}
  - &beam {kind: hitscan, converge: true, reach: 60, damage: 10, needsLock: atLaunch}

cases:
  - name: facing -Z, the right is +X
    scenario:
      duration: 1 s
      tickRate: 128
      actors: [*me, *foe, {<<: *foe, name: east, position: [108, 50, -90]}, {<<: *foe, name: west, position: [92, 50, -90]}]
      timeline: [*lock, {at: 0.5 s, actor: me, do: cycleRight}]
    expect: [{type: lock, lockTargetId: foe}, {type: lock, at: 0.5, lockTargetId: east}]

  - name: looking straight down, the cone still has a width and a height
    scenario:
      duration: 1 s
      actors:
        - {<<: *me, aim: [0, -1, 0]}
        - {<<: *foe, position: [100, 30, -70]}
        - {<<: *foe, name: beside, position: [110, 50, -70], threat: 1}
        - {<<: *foe, name: above, position: [100, 55, -70], threat: 1}
      timeline: [*lock, {at: 0.5 s, actor: me, do: cycleLeft}]
    count: [{type: lock, lockTargetId: foe, times: 1}, {type: lock, times: 1}]

  - name: the eye sees over a wall that hides the centre
    scenario:
      duration: 0.2 s
      map: {boxes: [{min: [90, 40, -72], max: [110, 50.5, -71]}]}
      actors: [*me, *foe]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: foe}]

  - name: a target that runs behind a wall is lost a grace later, at 20 Hz
    scenario:
      duration: 3 s
      tickRate: 20
      map: {boxes: [{min: [102.45, 40, -80.01], max: [130, 60, -80]}]}
      actors: [*me, {<<: *foe, velocity: [5, 0, 0]}]   # hidden from 0.98 s on
      timeline: [*lock]
    expect: [{type: lock, at: 1.6, within: 0.06, lockTargetId: 0, lockBreakReason: occluded}]

  - name: a frame is a sixtieth of a second at 30 Hz too
    scenario:
      duration: 2 s
      tickRate: 30
      targeting: {default: {lockTime: 30 frames}}
      actors: [*me, *foe]
      timeline: [*lock]
    expect: [{type: lock, at: 0, phase: acquiring}, {type: lock, at: 0.5, phase: locked, switchSeq: 1}]

  - name: the owner's own flight takes it out of range
    scenario:
      duration: 4 s
      actors: [{<<: *me, velocity: [0, 0, 10]}, *foe]
      timeline: [*lock]
    expect: [{type: lock, at: 3, lockBreakReason: outOfRange}]

  - name: a claim exactly maxRewind old is judged as it is at 120 Hz, and one tick more is not
    scenario:
      duration: 2 s
      tickRate: 120
      rules: {maxRewind: 250 ms}
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 0.758 s, actor: me, do: unlock}
        - {at: 1 s, actor: me, do: attack, weapon: beam, claim: {lockTargetId: foe, switchSeq: 1, age: 250 ms}}
        - {at: 1.008 s, actor: me, do: attack, weapon: beam, claim: {lockTargetId: foe, switchSeq: 1, age: 258 ms}}
    expect: [{type: attack, verdict: ok}, {type: damage, amount: 10}, {type: attack, verdict: tooOld}]

  - name: a cloak that has already ended still voids an earlier claim
    scenario:
      duration: 2 s
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 0.9 s, actor: foe, set: {flags: [phased]}}
        - {at: 0.95 s, actor: foe, set: {flags: []}}
        - {at: 1 s, actor: me, do: attack, weapon: beam, claim: {lockTargetId: foe, switchSeq: 1, age: 200 ms}}
    expect: [{type: attack, verdict: targetGone}]
    never: [{type: damage}]

  - name: a lock and an attack in the first tick go together
    scenario:
      duration: 0.2 s
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [{at: 0 s, actor: me, do: attack, weapon: beam}, *lock]
    expect: [{type: lock, at: 0}, {type: attack, at: 0, verdict: ok, switchSeq: 1}, {type: damage, victimId: foe}]

  - name: a soft lock moves on after a kill in one change
    scenario:
      duration: 1 s
      targeting: {default: {soft: always}}
      weapons: {beam: *beam}
      actors: [*me, {<<: *foe, health: 5}, {<<: *foe, name: next, position: [108, 50, -95]}]
      timeline: [{at: 0.5 s, actor: me, do: attack, weapon: beam}]
    expect:
      - {type: damage, victimId: foe, amount: 10}
      - {type: lock, actorId: me, lockTargetId: next, lockBreakReason: targetDied, switchSeq: 2}

  - name: two who kill each other in one tick both lose their locks as the owner
    scenario:
      duration: 1 s
      weapons: {beam: *beam}
      actors: [{<<: *me, health: 10}, {<<: *foe, health: 10, aim: [0, 0, 1]}]
      timeline:
        - *lock
        - {<<: *lock, actor: foe}
        - {at: 0.5 s, actor: me, do: attack, weapon: beam}
        - {at: 0.5 s, actor: foe, do: attack, weapon: beam}
    count: [{type: died, times: 2}, {type: lock, lockBreakReason: ownerDied, times: 2}]

  - name: a weapon's profile locks the ally that it heals
    scenario:
      duration: 1 s
      targeting: {friends: {targets: allies}}
      weapons: {mend: {<<: *beam, damage: -30, targeting: friends}}
      actors: [*me, *foe, {<<: *foe, name: friend, team: red, position: [105, 50, -100]}]
      timeline: [*lock, {at: 0.2 s, actor: friend, set: {health: 50}}, {at: 0.5 s, actor: me, do: attack, weapon: mend}]
    expect: [{type: lock, lockTargetId: friend}, {type: damage, victimId: friend, amount: -30, verdict: ok}]

  - name: actors without a team are all enemies
    scenario:
      duration: 0.2 s
      actors: [{name: me}, {name: foe, position: [9, 0, 0]}]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: foe}]

  - name: an old wound fades until the nearer enemy wins again
    scenario:
      duration: 8 s
      tickRate: 45
      targeting: {default: {damageHalfLife: 1 s, weights: {facing: 0}}}
      weapons: {rifle: {kind: hitscan, damage: 40}}
      actors: [*me, {<<: *foe, aim: [0, -1, 20]}, {<<: *foe, name: near, position: [103, 50.7, -79.539]}]
      timeline:     # 0.05 + 0.4 * 2^-t against 0.1, which are equal at 3 s
        - {at: 0 s, actor: foe, do: attack, weapon: rifle}
        - {<<: *lock, at: 2.5 s}
        - {at: 3 s, actor: me, do: unlock}
        - {<<: *lock, at: 3.5 s}
    expect: [{type: lock, at: 2.5, lockTargetId: foe}, {type: lock, at: 3.5, lockTargetId: near}]
