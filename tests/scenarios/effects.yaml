# Effects, smoke and decoys, as docs/effects.md states them.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &runner {<<: *foe, velocity: [0, 0, 6]}
  - &lock {at: 0 s, actor: me, do: lock}
  - &fire {at: 0.5 s, actor: me, do: attack, weapon: w}
  - &use {at: 0 s, actor: foe, do: attack, weapon: use}
  - &seeker {kind: projectile, damage: 10, speed: 20, needsLock: atLaunch, launch: target, guidance: {law: pursuit, turnRate: 8 deg/frame}}
  - &rifle {kind: hitscan, damage: 10}
  - &burn {duration: 3 s, damage: {amount: 5, interval: 1 s}}
  - &igniter {<<: *rifle, onHit: {effect: e}}
  - &on_self {kind: ability, onUse: {effect: e}}
  - &dropper {kind: ability, onUse: {spawn: o}}
  - &flare {kind: decoy, radius: 15, lifetime: 3 s}

cases:
  - name: a burn ticks three times and credits its source
    scenario:
      duration: 4 s
      effects: {burn: {duration: 3 s, damage: {amount: 5, interval: 1 s}}}
      weapons: {w: {<<: *rifle, onHit: {effect: burn}}}
      actors: [*me, {<<: *foe, health: 25}]
      timeline: [*fire]
    expect:
      - {type: effect, actorId: foe, effect: burn, active: true, sourceId: me}
      - {type: damage, actorId: me, effect: burn, amount: 5, at: 1.5}
      - {type: died, actorId: foe, killerId: me, at: 3.5}
    count: [{type: damage, effect: burn, times: 3}]

  - name: a shield takes damage first
    scenario:
      duration: 2 s
      effects: {ward: {duration: 5 s, shield: 15}}
      weapons: {w: *rifle, guard: {kind: ability, onUse: {effect: ward}}}
      actors: [*me, *foe]
      timeline: [{at: 0 s, actor: foe, do: attack, weapon: guard}, *fire, {<<: *fire, at: 1 s}]
    expect:
      - {type: damage, amount: 0, absorbed: 10, verdict: ok}
      - {type: damage, amount: 5, absorbed: 5}
      - {type: effect, effect: ward, active: false, at: 1}

  - name: a cloak breaks a lock, and ends when its owner attacks
    scenario:
      duration: 2 s
      effects: {cloak: {duration: 10 s, flags: [stealthed], endsOn: [attack]}}
      weapons: {w: *rifle, hide: {kind: ability, onUse: {effect: cloak}}}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.5 s, actor: foe, do: attack, weapon: hide}, {<<: *fire, at: 1 s, actor: foe}, {<<: *lock, at: 1.2 s}]
    expect:
      - {type: lock, lockBreakReason: targetCloaked, at: 0.52}
      - {type: effect, effect: cloak, active: false, at: 1}
      - {type: lock, lockTargetId: foe, switchSeq: 3}

  - name: smoke breaks a lock until it clears
    scenario:
      duration: 3 s
      objects: {cloud: {kind: smoke, radius: 3, lifetime: 1 s}}
      weapons: {pop: {kind: ability, onUse: {spawn: cloud}}}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.5 s, actor: foe, do: attack, weapon: pop}, {<<: *lock, at: 1 s}, {<<: *lock, at: 2 s}]
    expect:
      - {type: object, object: cloud, change: spawned, near: [20, 0, 0, 0.1]}
      - {type: lock, lockBreakReason: smoke, at: 0.52}
      - {type: lockFailed}
      - {type: object, object: cloud, change: ended, at: 1.5}
      - {type: lock, lockTargetId: foe}

  - name: a flare draws a missile off a runner
    scenario:
      duration: 3 s
      objects: {flare: {kind: decoy, radius: 15, lifetime: 3 s}}
      weapons: {w: {<<: *seeker, lifetime: 2 s}, drop: {kind: ability, onUse: {spawn: flare}}}
      actors: [*me, {<<: *foe, velocity: [0, 0, 6]}]
      timeline: [*lock, *fire, {at: 0.6 s, actor: foe, do: attack, weapon: drop}]
    expect: [{type: diverted}, {type: projectileEnded, cause: expired}]
    never: [{type: damage}]

  - name: applying a burn again starts it afresh and keeps its rhythm
    scenario:
      duration: 5 s
      effects: {e: *burn}
      weapons: {w: *igniter}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *fire, at: 1.2 s}]
    expect:
      - {type: damage, effect: e, at: 1.5}
      - {type: damage, effect: e, at: 2.5}
      - {type: damage, effect: e, at: 3.5}
      - {type: effect, active: false, at: 4.2}
    count: [{type: damage, effect: e, times: 3}, {type: effect, active: false, times: 1}]

  - name: a burn keeps its claim, outlives its source, ignores a cloak and applies nothing
    scenario:
      duration: 4 s
      effects: {e: *burn}
      weapons: {w: {<<: *igniter, needsLock: atLaunch, hitstun: 0.2 s}}
      actors: [*me, *foe]
      timeline: [*lock, *fire, {at: 1 s, actor: me, set: {health: 0}}, {at: 1 s, actor: foe, set: {flags: [stealthed], position: [900, 0, 0]}},
                 {<<: *fire, at: 1.55 s, actor: foe}]
    expect: [{type: damage, effect: e, at: 1.5}, {type: attack, actorId: foe, verdict: noLock}]
    count:
      - {type: damage, effect: e, actorId: me, weapon: w, lockTargetId: foe, switchSeq: 1, verdict: ok, amount: 5, times: 3}
      - {type: effect, active: true, times: 1}

  - name: a burn does nothing to the invulnerable, and a death ends it
    scenario:
      duration: 4 s
      effects: {e: *burn}
      weapons: {w: *igniter}
      actors: [*me, *foe]
      timeline: [*fire, {at: 1 s, actor: foe, set: {flags: [invulnerable]}}, {at: 2 s, actor: foe, set: {health: 0}}]
    expect: [{type: damage, effect: e, verdict: invulnerable}, {type: died}, {type: effect, active: false, at: 2}]
    count: [{type: damage, effect: e, times: 1}]

  - name: an effect on oneself can heal, and cannot take an enemy's kill
    scenario:
      duration: 3 s
      effects: {e: {<<: *burn, damage: {amount: 90, interval: 1 s}}, mend: {duration: 0.2 s, damage: {amount: -4, interval: 0.2 s}}}
      weapons: {w: *rifle, use: *on_self, aid: {kind: ability, onUse: {effect: mend}}}
      actors: [*me, *foe]
      timeline: [*use, *fire, {<<: *use, at: 0.6 s, weapon: aid}]
    expect: [{type: damage, effect: mend, amount: -4, victimId: foe}, {type: died, actorId: foe, killerId: me, at: 2}]

  - name: damage is scaled before a shield, and what gets through is not clamped
    scenario:
      duration: 1 s
      effects: {e: {duration: 5 s, shield: 15, damageTakenScale: 3}}
      weapons: {w: *rifle, use: *on_self}
      actors: [*me, {<<: *foe, health: 4}]
      timeline: [*use, *fire]
    expect: [{type: damage, amount: 15, absorbed: 15}, {type: effect, active: false}, {type: died}]

  - name: applying a shield again refills it
    scenario:
      duration: 2 s
      effects: {e: {duration: 5 s, shield: 15}}
      weapons: {w: *rifle, use: *on_self}
      actors: [*me, *foe]
      timeline: [*use, *fire, {<<: *use, at: 0.7 s}, {<<: *fire, at: 1 s}]
    count: [{type: damage, amount: 0, absorbed: 10, times: 2}]

  - name: endsOn damage waits for the health to be hurt
    scenario:
      duration: 2 s
      effects: {e: {duration: 5 s, endsOn: [damage]}, ward: {duration: 5 s, shield: 15}}
      weapons: {w: *igniter, plain: *rifle, use: {kind: ability, onUse: {effect: ward}}}
      actors: [*me, *foe]
      timeline: [{<<: *fire, at: 0 s}, {<<: *use, at: 0.2 s}, {<<: *fire, weapon: plain}, {<<: *fire, at: 1 s, weapon: plain}]
    expect: [{type: damage, at: 0}, {type: effect, effect: e, active: true, at: 0}, {type: effect, effect: e, active: false, at: 1}]

  - name: an effect begins at the end of its tick, and a refused attack does not end it
    scenario:
      duration: 2 s
      effects: {e: {duration: 5 s, flags: [invulnerable], endsOn: [attack]}}
      weapons: {w: *rifle, use: {<<: *on_self, cooldown: 9 s}}
      actors: [*foe, *me]
      timeline: [{<<: *use, at: 0.5 s}, *fire, {<<: *use, at: 0.8 s}, {<<: *fire, at: 1 s}]
    expect: [{type: damage, verdict: ok}, {type: effect, active: true}, {type: attack, verdict: busy}, {type: damage, verdict: invulnerable}]
    never: [{type: effect, active: false}]

  - name: onUse waits for the startup, and hitstun cancels it
    scenario:
      duration: 3 s
      effects: {e: {duration: 0.2 s}}
      weapons: {w: {<<: *rifle, hitstun: 0.1 s}, use: {<<: *on_self, startup: 1 s}}
      actors: [*me, *foe]
      timeline: [*use, *fire, {<<: *use, at: 1.5 s}]
    count: [{type: effect, active: true, times: 1}, {type: effect, active: true, at: 2.5, sourceId: foe, times: 1}]

  - name: the jammed lose their lock and marks, start none and claim none
    scenario:
      duration: 3 s
      effects: {e: {duration: 1 s, flags: [jammed]}}
      weapons: {w: *rifle, use: *igniter, salvo: {<<: *seeker, multiLock: {max: 1}}}
      actors: [{<<: *me, weapon: salvo}, *foe]
      timeline:
        - *lock
        - {<<: *use, at: 0.5 s}
        - {<<: *fire, at: 0.55 s, weapon: salvo, claim: {markSeq: 1, age: 100 ms}}
        - {<<: *fire, at: 0.6 s, claim: {lockTargetId: foe, switchSeq: 1, age: 150 ms}}
        - {<<: *fire, at: 0.8 s}
        - {<<: *lock, at: 1 s, weapon: salvo}
        - {<<: *lock, at: 2 s}
    expect:
      - {type: lock, actorId: me, lockBreakReason: jammed, at: 0.52}
      - {type: mark, phase: none, lockBreakReason: jammed, at: 0.52}
      - {type: attack, weapon: salvo, verdict: noLock}
      - {type: attack, weapon: w, verdict: noLock}
      - {type: attack, weapon: w, verdict: ok}
      - {type: lockFailed, at: 1}
      - {type: mark, phase: locked, at: 1.52}
      - {type: lock, lockTargetId: foe, at: 2}
    count: [{type: mark, times: 3}]

  - name: a cloak ranks before a jam
    scenario:
      duration: 1 s
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.5 s, actor: me, set: {flags: [jammed]}}, {at: 0.5 s, actor: foe, set: {flags: [phased]}}]
    expect: [{type: lock, lockBreakReason: targetCloaked}]

  - name: each projectile of a salvo burns its own mark and leaves its own smoke
    scenario:
      duration: 3 s
      effects: {e: *burn}
      objects: {o: {kind: smoke, radius: 1}}
      weapons: {w: {<<: *seeker, cooldown: 5 s, multiLock: {max: 2}, onHit: {effect: e}, onEnd: {spawn: o}}}
      actors: [{<<: *me, weapon: w}, *foe, {<<: *foe, name: second, position: [20, 0, 5]}]
      timeline: [*fire]
    expect: [{type: damage, effect: e, victimId: foe, lockTargetId: foe, markSeq: 2}, {type: damage, effect: e, victimId: second, lockTargetId: second}]
    count: [{type: object, change: spawned, times: 2}]

  - name: a smoke grenade leaves its cloud where it ends, and shots pass through
    scenario:
      duration: 2 s
      objects: {o: {kind: smoke, radius: 2}}
      weapons: {w: *rifle, can: {kind: projectile, speed: 50, maxRange: 10, onEnd: {spawn: o}}}
      actors: [*me, *foe]
      timeline: [{<<: *fire, at: 0 s, weapon: can}, *fire, {<<: *lock, at: 1 s}]
    expect:
      - {type: projectileEnded, cause: range}
      - {type: object, change: spawned, actorId: me, near: [10, 0, 0, 0.01]}
      - {type: damage, verdict: ok}
      - {type: lockFailed}
    never: [{type: object, change: ended}]

  - name: posted smoke stands from the start, and honours a grace
    scenario:
      duration: 3 s
      targeting: {default: {smokeGrace: 0.5 s}}
      objects: {o: {kind: smoke, radius: 2, posts: [[10, 0, 5], [0, 50, 0]]}}
      actors: [*me, *foe]
      timeline: [*lock, {at: 1 s, actor: foe, set: {position: [20, 0, 10]}}]
    expect: [{type: object, actorId: 0, near: [10, 0, 5, 0], at: 0}, {type: lock, lockBreakReason: smoke, at: 1.5}]
    count: [{type: object, times: 2}]

  - name: a profile with no sight test locks through thrown smoke
    scenario:
      duration: 1 s
      targeting: {default: {sight: none}}
      objects: {o: {kind: smoke, radius: 2, posts: [[10, 0, 0]]}}
      actors: [*me, *foe]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: foe}]

  - name: a full pool refuses the attack and spends nothing
    scenario:
      duration: 3 s
      rules: {maxObjects: 2}
      objects: {o: {kind: smoke, radius: 1, lifetime: 1 s}}
      weapons:
        w: {kind: projectile, speed: 10, count: 2, lifetime: 0.5 s, onEnd: {spawn: o}}
        use: {<<: *dropper, magazine: 1, cooldown: 9 s}
      actors: [*me, *foe]
      timeline: [{<<: *fire, at: 0 s}, {<<: *use, at: 0.2 s}, {<<: *use, at: 1 s}, {<<: *use, at: 2 s}]
    expect: [{type: attack, verdict: poolFull, at: 0.2}, {type: attack, verdict: poolFull, at: 1}, {type: attack, verdict: ok, at: 2}]
    count: [{type: object, change: spawned, times: 3}]

  - name: a decoy moves against the aim and falls
    scenario:
      duration: 2 s
      objects: {o: {kind: decoy, radius: 1, speed: 5, gravity: 4, lifetime: 1 s}}
      weapons: {use: *dropper}
      actors: [*me, *foe]
      timeline: [*use]
    expect: [{type: object, change: spawned, near: [20, 0, 0, 0]}, {type: object, change: ended, near: [25, -2, 0, 0.01], at: 1}]

  - name: a decoy comes to rest on the floor
    scenario:
      duration: 3 s
      map: {boxes: [{min: [-50, -3, -50], max: [50, -2, 50], kind: wall}]}
      objects: {o: {kind: decoy, radius: 1, speed: 5, gravity: 4, lifetime: 2 s}}
      weapons: {use: *dropper}
      actors: [*me, *foe]
      timeline: [*use]
    expect: [{type: object, change: ended, near: [25, -2, 0, 0.1]}]

  - name: full resistance is never diverted
    scenario:
      duration: 3 s
      objects: {o: *flare}
      weapons: {w: {<<: *seeker, guidance: {law: pursuit, turnRate: 8 deg/frame, decoyResistance: 1}}, use: *dropper}
      actors: [*me, *runner]
      timeline: [*lock, *fire, {<<: *use, at: 0.6 s}]
    expect: [{type: damage, verdict: ok}]
    never: [{type: diverted}]

  - name: a decoy protects only its owner, and only from what steers
    scenario:
      duration: 3 s
      objects: {o: {<<: *flare, radius: 50}}
      weapons: {w: *seeker, dart: {<<: *seeker, guidance: {law: none}}, use: *dropper}
      actors: [*me, *foe, {<<: *foe, name: second, position: [20, 0, 8]}]
      timeline: [*lock, {<<: *use, actor: second}, *fire, {<<: *use, at: 1.7 s}, {<<: *fire, at: 1.8 s, weapon: dart}]
    count: [{type: damage, victimId: foe, times: 2}, {type: diverted, times: 0}]

  - name: a missile whose decoy burns out flies straight on
    scenario:
      duration: 3 s
      objects: {o: {<<: *flare, radius: 30, lifetime: 0.1 s}}
      weapons: {w: {<<: *seeker, lifetime: 2 s}, use: *dropper}
      actors: [*me, *runner]
      timeline: [*lock, *fire, {<<: *use, at: 0.6 s}]
    expect: [{type: diverted, targetId: foe, objectId: 3, projectileId: 1, at: 0.6}, {type: projectileEnded, cause: expired}]
    never: [{type: damage}]
    maxTurn: 8
