# Acquisition, locks and claims. Expected values follow from the rules by arithmetic.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], body: *ball}
  - &lock {at: 0 s, actor: me, do: lock}
  - &wall {min: [9, -5, 2], max: [10, 5, 8]}          # hides [20, 0, 10] from the origin
  - &beam {kind: hitscan, converge: true, reach: 60, damage: 10, needsLock: atLaunch}
  - &seeker {kind: projectile, damage: 10, speed: 20, needsLock: atLaunch, guidance: {law: pursuit, turnRate: 8 deg/frame}}

cases:
  - name: locks the enemy in front
    scenario: {duration: 1 s, actors: [*me, *foe], timeline: [*lock]}
    expect: [{type: lock, at: 0, actorId: me, lockTargetId: foe, lockBreakReason: none, switchSeq: 1, mode: hard, phase: locked}]
    count: [{type: lock, times: 1}]

  - name: every filter excludes its actor
    scenario:
      duration: 0.5 s
      map: {boxes: [*wall]}
      targeting: {default: {range: {min: 3, max: 40}}}
      actors:
        - *me
        - {<<: *foe, name: ally, team: red, position: [10, 0, 0]}
        - {<<: *foe, name: close, position: [2, 0, 0]}
        - {<<: *foe, name: far, position: [41, 0, 0]}
        - {<<: *foe, name: wide, position: [10, 0, -8]}       # 38.7 degrees off
        - {<<: *foe, name: high, position: [10, 5, 0]}        # 26.6 degrees up
        - {<<: *foe, name: hidden, position: [20, 0, 10]}
        - {<<: *foe, name: cloaked, position: [12, 0, -2], flags: [stealthed]}
        - {<<: *foe, name: ghost, position: [14, 0, -2], flags: [phased]}
        - {<<: *foe, name: shielded, position: [16, 0, -2], flags: [invulnerable]}
      timeline: [*lock]
    expect: [{type: lockFailed, actorId: me}]
    never: [{type: lock}]

  - name: a cone of 75 degrees reaches 37.5 to each side
    scenario: {duration: 0.5 s, actors: [*me, {<<: *foe, position: [10, 0, 7.4]}], timeline: [*lock]}
    expect: [{type: lock, lockTargetId: foe}]

  - name: threat outweighs a nearer target
    scenario:
      duration: 0.5 s
      actors: [*me, {<<: *foe, position: [5, 0, 0]}, {<<: *foe, name: healer, position: [25, 0, 3], threat: 0.5}]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: healer}]

  - name: recent damage draws the lock
    scenario:
      duration: 1 s
      weapons: {rifle: {kind: hitscan, reach: 60, damage: 40}}
      actors: [*me, {<<: *foe, position: [10, 0, -1]}, {<<: *foe, name: sniper, position: [30, 0, 6], aim: [-5, 0, -1]}]
      timeline: [{at: 0 s, actor: sniper, do: attack, weapon: rifle}, {<<: *lock, at: 0.5 s}]
    expect: [{type: damage, victimId: me, amount: 40}, {type: lock, actorId: me, lockTargetId: sniper}]

  - name: a grunt crossing the cone does not steal the captain
    scenario:
      duration: 3 s
      targeting: {default: {soft: always, addCap: {factor: 0.3, exceptWithin: 2}}}
      actors:
        - *me
        - {<<: *foe, name: captain, position: [12, 0, 2], tier: elite}
        - {<<: *foe, name: grunt, position: [2.5, 0, -3], velocity: [0, 0, 2]}
    expect: [{type: lock, actorId: me, lockTargetId: captain, mode: soft}]
    never: [{type: lock, actorId: me, lockTargetId: grunt}]

  - name: a grunt within two metres is not capped
    scenario:
      duration: 0.5 s
      targeting: {default: {addCap: {factor: 0.3, exceptWithin: 2}}}
      actors: [*me, {<<: *foe, position: [12, 0, 2], tier: elite}, {<<: *foe, name: grunt, position: [1.8, 0, -0.5]}]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: grunt}]

  - name: a lethal cast outranks the boss
    scenario:
      duration: 0.5 s
      targeting: {default: {tiers: strict}}
      actors: [*me, {<<: *foe, position: [5, 0, 0], tier: boss}, {<<: *foe, name: caster, position: [30, 0, 9], flags: [lethalCast]}]
      timeline: [*lock]
    expect: [{type: lock, lockTargetId: caster}]

  - name: a soft lock switches only on a lasting margin
    scenario:
      duration: 4 s
      targeting: {default: {soft: always}}
      actors: [*me, {<<: *foe, position: [20, 0, 1], threat: 0.2}, {<<: *foe, name: rival, position: [20, 0, -1]}]
      timeline:
        - {at: 0.5 s, actor: rival, set: {threat: 0.3}}    # ahead, but under the margin
        - {at: 1.5 s, actor: rival, set: {threat: 0.6}}    # over it, too briefly
        - {at: 1.65 s, actor: rival, set: {threat: 0.3}}
        - {at: 2 s, actor: rival, set: {threat: 0.37}}
    expect:
      - {type: lock, actorId: me, at: 0, lockTargetId: foe}
      - {type: lock, actorId: me, at: 2.2, lockTargetId: rival, lockBreakReason: switched, switchSeq: 2}
    count: [{type: lock, actorId: me, times: 2}]

  - name: cycling goes by angle and wraps
    scenario:
      duration: 1 s
      actors: [*me, *foe, {<<: *foe, name: right, position: [20, 0, 8]}, {<<: *foe, name: left, position: [20, 0, -8]}]
      timeline: [*lock, {at: 0.2 s, actor: me, do: cycleRight}, {at: 0.4 s, actor: me, do: cycleRight}, {at: 0.6 s, actor: me, do: cycleLeft}]
    expect:
      - {type: lock, lockTargetId: foe}
      - {type: lock, at: 0.2, lockTargetId: right, lockBreakReason: switched}
      - {type: lock, at: 0.4, lockTargetId: left}
      - {type: lock, at: 0.6, lockTargetId: right, switchSeq: 4}

  - name: a lock survives half a second behind a wall, twice, then breaks at 0.6 s
    scenario:
      duration: 4 s
      map: {boxes: [*wall]}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 0.5 s, actor: foe, set: &behind {position: [20, 0, 10]}}
        - {at: 1 s, actor: foe, set: &open {position: [20, 0, 0]}}
        - {at: 1.2 s, actor: foe, set: *behind}
        - {at: 1.7 s, actor: foe, set: *open}
        - {at: 2 s, actor: foe, set: *behind}
    expect: [{type: lock, at: 2.6, lockTargetId: 0, lockBreakReason: occluded, switchSeq: 2}]

  - name: smoke breaks a lock at once
    scenario:
      duration: 1 s
      map: {boxes: [{<<: *wall, kind: smoke}]}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.5 s, actor: foe, set: *behind}]
    expect: [{type: lock, at: 0.5, lockTargetId: 0, lockBreakReason: smoke}]

  - name: each way to end a lock has its reason
    scenario:
      duration: 6 s
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 0.2 s, actor: me, do: unlock}
        - {<<: *lock, at: 0.4 s}
        - {at: 0.6 s, actor: me, do: dodge}
        - {<<: *lock, at: 2 s}
        - {at: 2.2 s, actor: foe, set: {flags: [invulnerable]}}
        - {at: 2.5 s, actor: foe, set: {flags: [stealthed]}}
        - {at: 2.8 s, actor: foe, set: {flags: []}}
        - {<<: *lock, at: 3 s}
        - {at: 3.2 s, actor: foe, set: {position: [-49, 0, 0]}}
        - {at: 3.5 s, actor: foe, set: {position: [51, 0, 0]}}
        - {at: 3.8 s, actor: foe, set: *open}
        - {<<: *lock, at: 4 s}
        - {at: 4.5 s, actor: foe, do: leave}
    expect:
      - {type: lock, at: 0.2, lockBreakReason: cancelled}
      - {type: lock, at: 0.4, lockBreakReason: none, lockTargetId: foe}
      - {type: lock, at: 0.6, lockBreakReason: dodged}
      - {type: lock, at: 2.5, lockBreakReason: targetCloaked}
      - {type: lock, at: 3.5, lockBreakReason: outOfRange}
      - {type: lock, at: 4.5, lockBreakReason: targetLeft, switchSeq: 10}

  - name: lock time restarts on a switch
    scenario:
      duration: 2 s
      targeting: {default: {lockTime: 0.5 s}}
      weapons: {beam: *beam}
      actors: [*me, *foe, {<<: *foe, name: right, position: [20, 0, 8]}]
      timeline: [*lock, {at: 0.4 s, actor: me, do: cycleRight}, &zap {at: 0.7 s, actor: me, do: attack, weapon: beam}, {<<: *zap, at: 1 s}]
    expect:
      - {type: lock, at: 0, phase: acquiring}
      - {type: attack, verdict: stillAcquiring}
      - {type: lock, at: 0.9, lockTargetId: right, phase: locked, switchSeq: 2}
      - {type: damage, victimId: right, amount: 10, verdict: ok, lockTargetId: right, switchSeq: 2}
    count: [{type: damage, times: 1}]

  - name: forged claims are refused, each with its verdict
    scenario:
      duration: 3 s
      weapons: {beam: *beam}
      actors: [*me, *foe, {<<: *foe, name: other, position: [20, 0, 9]}]
      timeline:
        - {<<: *zap, at: 0.2 s, claim: {lockTargetId: foe, switchSeq: 1}}
        - {<<: *lock, at: 0.4 s}
        - {<<: *zap, at: 1 s, claim: {lockTargetId: other, switchSeq: 1}}
        - {<<: *zap, at: 1.2 s, claim: {lockTargetId: foe, switchSeq: 2}}
        - {<<: *zap, at: 1.4 s, claim: {lockTargetId: foe, switchSeq: 1, age: 500 ms}}
    expect:
      - {type: attack, verdict: noLock}
      - {type: attack, verdict: wrongTarget, lockTargetId: other}
      - {type: attack, verdict: wrongSeq, switchSeq: 2}
      - {type: attack, verdict: tooOld}
    never: [{type: damage}]

  - name: a late honest claim is judged as the shooter saw it
    scenario:
      duration: 2 s
      weapons: {beam: *beam}
      actors: [*me, *foe, {<<: *foe, name: right, position: [20, 0, 8]}]
      timeline: [*lock, {at: 0.95 s, actor: me, do: cycleRight}, {<<: *zap, at: 1 s, claim: {lockTargetId: foe, switchSeq: 1, age: 150 ms}}]
    expect: [{type: attack, verdict: ok}, {type: damage, victimId: foe, amount: 10, switchSeq: 1}]

  - name: a claim on someone who just left is refused
    scenario:
      duration: 2 s
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.95 s, actor: foe, do: leave}, {<<: *zap, at: 1 s, claim: {lockTargetId: foe, switchSeq: 1, age: 150 ms}}]
    expect: [{type: attack, verdict: targetGone}]

  - name: a held lock does not shoot through a wall
    scenario:
      duration: 2 s
      map: {boxes: [*wall]}
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.7 s, actor: foe, set: *behind}, {<<: *zap, at: 1 s}]
    expect: [{type: attack, verdict: ok}, {type: damage, victimId: foe, amount: 0, verdict: occluded}]

  - name: a missile keeps its claim after its owner switches
    scenario:
      duration: 2 s
      weapons: {seeker: *seeker}
      actors: [*me, *foe, {<<: *foe, name: right, position: [20, 0, 8]}]
      timeline: [*lock, {at: 0.1 s, actor: me, do: attack, weapon: seeker}, {at: 0.3 s, actor: me, do: cycleRight}, {at: 0.5 s, actor: foe, set: {position: [20, 0, -5]}}]
    expect: [{type: damage, victimId: foe, lockTargetId: foe, switchSeq: 1, verdict: ok}]

  - name: a kill ends the lock and does not pick another
    scenario:
      duration: 2 s
      weapons: {beam: *beam}
      actors: [*me, {<<: *foe, health: 10}, {<<: *foe, name: right, position: [20, 0, 8]}]
      timeline: [*lock, {<<: *zap, at: 0.5 s}]
    expect: [{type: died, actorId: foe, killerId: me}]
    count: [{type: lock, actorId: me, at: 0.52, lockTargetId: 0, lockBreakReason: targetDied, times: 1}]
    never: [{type: lock, lockTargetId: right}]
