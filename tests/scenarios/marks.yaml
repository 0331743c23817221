# Multi-lock, locks that outlast a dodge, and solid bodies.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &second {<<: *foe, name: second, position: [20, 0, 5]}
  - &third {<<: *foe, name: third, position: [20, 0, -9]}
  - &lock {at: 0 s, actor: me, do: lock}
  - &fire {at: 0.5 s, actor: me, do: attack, weapon: w}
  - &seeker {kind: projectile, damage: 10, speed: 20, needsLock: atLaunch, launch: target, guidance: {law: pursuit, turnRate: 8 deg/frame}}
  - &salvo {<<: *seeker, cooldown: 5 s, multiLock: {max: 4}}

cases:
  - name: a lock can outlast a dodge, and a weapon can fire in one
    scenario:
      duration: 2 s
      targeting: {default: {breakOn: {dodge: false}}}
      weapons: {w: {<<: *seeker, whileDodging: true}}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.4 s, actor: me, do: dodge}, *fire]
    expect: [{type: attack, verdict: ok}, {type: damage, victimId: foe}]
    never: [{type: lock, lockTargetId: 0}]

  - name: a salvo marks in order of score and hits each mark once
    scenario:
      duration: 2.5 s
      weapons: {w: {<<: *salvo, multiLock: {max: 4, interval: 100 ms}}}
      actors: [{<<: *me, weapon: w}, *third, *second, *foe]
      timeline: [*fire]
    expect:
      - {type: mark, targetId: foe, markSeq: 1, phase: locked, at: 0}
      - {type: mark, targetId: second, markSeq: 2, at: 0.1}
      - {type: mark, targetId: third, markSeq: 3, at: 0.2}
      - {type: damage, victimId: third, lockTargetId: third, markSeq: 3, verdict: ok}
    count: [{type: launched, times: 3}, {type: damage, times: 3}, {type: mark, lockBreakReason: cancelled, times: 3}]
    never: [{type: lock}]

  - name: a forged markSeq fires nothing
    scenario:
      duration: 1 s
      weapons: {w: *salvo}
      actors: [{<<: *me, weapon: w}, *foe, *second]
      timeline: [{<<: *fire, claim: {markSeq: 3}}]
    expect: [{type: attack, verdict: wrongSeq}]
    never: [{type: launched}]

  - name: marks that were fired cannot be claimed again
    scenario:
      duration: 1 s
      weapons: {w: {<<: *salvo, cooldown: 0 s}}
      actors: [{<<: *me, weapon: w}, *foe, *second]
      timeline: [{<<: *fire, claim: {markSeq: 2, age: 100 ms}}, {<<: *fire, at: 0.6 s, claim: {markSeq: 2, age: 200 ms}}]
    expect: [{type: attack, verdict: ok}, {type: attack, verdict: noLock}]
    count: [{type: launched, times: 2}]

  - name: a mark on one who cloaks ends, and the salvo goes to the rest
    scenario:
      duration: 2 s
      weapons: {w: *salvo}
      actors: [{<<: *me, weapon: w}, *foe, *second]
      timeline: [{at: 0.2 s, actor: second, set: {flags: [stealthed]}}, *fire]
    expect: [{type: mark, targetId: second, phase: none, lockBreakReason: targetCloaked, markSeq: 3}, {type: launched, targetId: foe}]
    count: [{type: launched, times: 1}]

  - name: a claim that gives no markSeq has the true one of its tick
    scenario:
      duration: 1 s
      weapons: {w: {<<: *salvo, multiLock: {max: 4, interval: 400 ms}}}
      actors: [{<<: *me, weapon: w}, *foe, *second]
      timeline: [{<<: *fire, claim: {age: 200 ms}}]
    expect: [{type: attack, verdict: ok, markSeq: 1}]
    count: [{type: launched, times: 1}]

  - name: an actor whose own body is solid holds a walker out of reach of the one behind it
    scenario:
      duration: 2 s
      map: {boxes: [{min: [-30, -1, -30], max: [30, 0, 30]}]}
      weapons: {w: {kind: melee, damage: 10}}
      actors:
        - {name: me, team: red, position: [0, 0.9, 0], motion: driven}
        - {name: wall, team: red, position: [3, 0.9, 0], body: {solid: true}}
        - {name: foe, team: blue, position: [10, 0.9, 0]}
      timeline: [{at: 0 s, actor: me, move: [1, 0, 0]}, {<<: *fire, at: 1.5 s}]
    expect: [{type: attack, verdict: ok}]
    never: [{type: damage}]
