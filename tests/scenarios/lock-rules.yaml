# Defaults, boundaries and combinations of acquisition, locks and claims, worked out from the rules
# without the code. `within: 0.005` pins a tick at 60 Hz: an event's time is the middle of its tick.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &right {<<: *foe, name: right, position: [20, 0, 8]}
  - &lock {at: 0 s, actor: me, do: lock}
  - &zap {at: 0.5 s, actor: me, do: attack, weapon: beam}
  - &wall {min: [9, -5, 2], max: [10, 5, 8]}
  - &hide {at: 0.5 s, actor: foe, set: {position: [20, 0, 10]}}
  - &screen {min: [9, -5, -5], max: [10, 5, 5]}
  - &beam {kind: hitscan, converge: true, reach: 60, damage: 10, needsLock: atLaunch}
  - &rifle {kind: hitscan, damage: 10}
  - &mine {type: lock, actorId: me}

cases:
  - name: both ends of the range are inside it
    scenario:
      duration: 0.5 s
      targeting: {default: {range: {min: 5}}}
      actors: [*me, {<<: *foe, position: [40, 0, 0]}]
      timeline: [*lock, {at: 0.1 s, actor: me, do: unlock}, {at: 0.1 s, actor: foe, set: {position: [5, 0, 0]}}, {<<: *lock, at: 0.2 s}]
    count: [{<<: *mine, lockTargetId: foe, times: 2}]

  - name: range runs from the default eye to the centre
    scenario:
      duration: 0.5 s
      targeting: {default: {range: {max: 2}, cone: {horizontal: 360, vertical: 180}}}
      actors: [{name: me, team: red}, {name: low, team: blue, position: [1.9, 0, 0], threat: 1}, {name: high, team: blue, position: [0, 2.6, 0]}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: high}]

  - name: a flyer counts only within flyerRange, and a jumper anywhere
    scenario:
      duration: 0.5 s
      targeting: {default: {flyerRange: 15}}
      actors: [*me, {<<: *foe, flags: [flying], threat: 1}, {<<: *right, flags: [airborne]}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: right}]

  - name: flyerRange and breakRange follow range.max
    scenario:
      duration: 1 s
      targeting: {default: {range: {max: 80}}}
      actors: [*me, {<<: *foe, position: [79, 0, 0], flags: [flying]}]
      timeline: [*lock, {at: 0.2 s, actor: foe, set: {position: [100, 0, 0]}}, {at: 0.5 s, actor: foe, set: {position: [100.1, 0, 0]}}]
    expect: [{<<: *mine, lockTargetId: foe}, {<<: *mine, at: 0.508, within: 0.005, lockBreakReason: outOfRange}]

  - name: a breakRange inside the range is obeyed
    scenario:
      duration: 1 s
      targeting: {default: {breakRange: 30}}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.5 s, actor: foe, set: {position: [31, 0, 0]}}]
    expect: [{<<: *mine, at: 0.5, lockBreakReason: outOfRange}]

  - name: targets all takes an ally but never oneself
    scenario:
      duration: 0.5 s
      targeting: {default: {targets: all, cone: {horizontal: 360}}}
      actors: [{<<: *me, threat: 1}, *foe, {<<: *foe, name: pal, team: red, position: [5, 0, 0]}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: pal}]

  - name: a full circle reaches straight behind
    scenario:
      duration: 0.5 s
      targeting: {default: {cone: {horizontal: 360}}}
      actors: [*me, {<<: *foe, position: [-10, 1, 0]}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: foe}]

  - name: the cone pitches with the aim, whatever its length
    scenario:
      duration: 0.5 s
      actors: [{<<: *me, aim: [0, 50, 50]}, {<<: *foe, position: [0, 2, 10], threat: 1}, {<<: *right, position: [10, 10, 10]}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: right}]

  - name: two actors at one point stay finite
    scenario:
      duration: 0.5 s
      weapons: {beam: *beam}
      actors: [*me, {<<: *foe, position: [0, 0, 0]}]
      timeline: [*lock, {<<: *zap, at: 0.1 s}, {at: 0.2 s, actor: me, do: cycleLeft}]
    expect: [{<<: *mine, lockTargetId: foe}, {type: damage, amount: 10}]

  - name: soft sight locks through cover, which still stops the shot
    scenario:
      duration: 2 s
      map: {boxes: [{<<: *screen, kind: cover}]}
      targeting: {default: {sight: soft}}
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, *zap]
    expect: [{<<: *mine, lockTargetId: foe}, {type: damage, verdict: occluded, amount: 0}]
    count: [{<<: *mine, times: 1}]

  - name: no sight test ignores walls and smoke for good
    scenario:
      duration: 2 s
      map: {boxes: [*screen, {min: [12, -5, -5], max: [13, 5, 5], kind: smoke}]}
      targeting: {default: {sight: none}}
      actors: [*me, *foe]
      timeline: [*lock]
    count: [{<<: *mine, times: 1}]

  - name: smoke blinds those inside it, even under soft sight
    scenario:
      duration: 0.5 s
      map: {boxes: [{min: [-5, -5, -5], max: [25, 5, 5], kind: smoke}]}
      targeting: {default: {sight: soft}}
      actors: [*me, *foe]
      timeline: [*lock]
    expect: [{type: lockFailed}]

  - name: a lock outlasts exactly its grace
    scenario: {duration: 2 s, map: {boxes: [{<<: *wall, kind: cover}]}, actors: [*me, *foe], timeline: [*lock, *hide]}
    expect: [{<<: *mine, at: 1.108, within: 0.005, lockBreakReason: occluded}]

  - name: smoke in front of a wall has its own grace
    scenario:
      duration: 2 s
      map: {boxes: [*wall, {min: [14, -5, 4], max: [15, 5, 10], kind: smoke}]}
      targeting: {default: {smokeGrace: 0.2 s}}
      actors: [*me, *foe]
      timeline: [*lock, *hide]
    expect: [{<<: *mine, at: 0.7, lockBreakReason: smoke}]

  - name: a wall outranks smoke when both graces end together
    scenario:
      duration: 1 s
      map: {boxes: [*wall, {min: [4, -5, 1], max: [5, 5, 10], kind: smoke}]}
      targeting: {default: {occlusionGrace: 0 s}}
      actors: [*me, *foe]
      timeline: [*lock, *hide]
    expect: [{<<: *mine, at: 0.508, within: 0.005, lockBreakReason: occluded}]

  - name: a switch starts the grace again
    scenario:
      duration: 2 s
      map: {boxes: [*wall]}
      actors: [*me, *foe, {<<: *right, position: [20, 0, -8]}]
      timeline: [*lock, *hide, {at: 1 s, actor: me, do: cycleLeft}, {at: 1.02 s, actor: right, set: {position: [20, 0, 11]}}]
    expect: [{<<: *mine, at: 1, lockTargetId: right}, {<<: *mine, at: 1.62, lockBreakReason: occluded}]

  - name: nearDistance flattens the distance term
    scenario:
      duration: 0.5 s
      targeting: {default: {nearDistance: 10}}
      actors: [*me, {<<: *foe, position: [2, 0, 1]}, {<<: *right, position: [10, 0, 0]}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: right}]

  - name: one weight given leaves the others at one, and threat stops at one
    scenario:
      duration: 0.5 s
      targeting: {default: {weights: {facing: 0}}}
      actors: [*me, {<<: *foe, threat: 5}, {<<: *right, position: [4, 0, 2], threat: 0.9}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: right}]

  - name: with all weights zero somebody is still locked
    scenario:
      duration: 0.5 s
      targeting: {default: {weights: {distance: 0, facing: 0, threat: 0, damage: 0}}}
      actors: [*me, *foe, *right]
      timeline: [*lock]
    expect: [{<<: *mine, switchSeq: 1}]

  - name: wounds add up as a share of full health and halve on time
    scenario:
      duration: 3 s
      targeting: {default: {soft: always, switchMargin: 0, switchDwell: 0 s, damageHalfLife: 1 s, weights: {distance: 0, facing: 0}}}
      weapons: {rifle: *rifle}
      actors: [{<<: *me, health: 50}, *foe, {<<: *right, threat: 0.1}]
      timeline: [&shoot {at: 0.1 s, actor: foe, do: attack, weapon: rifle}, {<<: *shoot, at: 0.12 s}]
    expect: [{<<: *mine, lockTargetId: right}, {<<: *mine, at: 0.12, lockTargetId: foe}, {<<: *mine, at: 2.12, lockTargetId: right}]

  - name: a hidden boss neither caps nor outranks an add
    scenario:
      duration: 0.5 s
      map: {boxes: [*wall]}
      targeting: {default: {tiers: strict, addCap: {factor: 0.1, exceptWithin: 0}}}
      actors: [*me, {<<: *right, position: [20, 0, 10], tier: boss}, {<<: *foe, name: weak, position: [30, 0, -9]}, {<<: *foe, threat: 0.5}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: foe}]

  - name: an add cap with only a factor excepts nobody
    scenario:
      duration: 0.5 s
      targeting: {default: {addCap: {factor: 0.5}}}
      actors: [*me, {<<: *foe, position: [1.1, 0, 0]}, {<<: *right, tier: boss}]
      timeline: [*lock]
    expect: [{<<: *mine, lockTargetId: right}]

  - name: under strict tiers a soft lock goes to a boss that appears
    scenario:
      duration: 2 s
      targeting: {default: {soft: always, tiers: strict}}
      actors: [*me, {<<: *foe, threat: 1}, {<<: *right, tier: boss, flags: [stealthed]}]
      timeline: [{at: 0.5 s, actor: right, set: {flags: []}}]
    expect: [{<<: *mine, lockTargetId: foe}, {<<: *mine, lockTargetId: right, lockBreakReason: switched, before: 0.75}]

  - name: two rivals do not share one dwell
    scenario:
      duration: 2 s
      targeting: {default: {soft: always}}
      actors: [*me, *foe, *right, {<<: *foe, name: left, position: [20, 0, -8]}]
      timeline: [{at: 0.5 s, actor: right, set: {threat: 0.5}}, {at: 0.65 s, actor: right, set: {threat: 0}}, {at: 0.65 s, actor: left, set: {threat: 0.5}}]
    expect: [{<<: *mine, lockTargetId: foe}, {<<: *mine, at: 0.85, lockTargetId: left, switchSeq: 2}]

  - name: a soft lock that leaves the cone moves on in one change, at 128 Hz
    scenario:
      duration: 1 s
      tickRate: 128
      targeting: {default: {soft: always}}
      actors: [*me, *foe, *right]
      timeline: [{at: 0.5 s, actor: me, set: {aim: [1, 0, 1]}}]
    expect: [{<<: *mine, at: 0.504, within: 0.002, lockTargetId: right, lockBreakReason: outOfCone, switchSeq: 2, mode: soft}]

  - name: a hard lock keeps the soft target over a better one, and its reason
    scenario:
      duration: 2 s
      targeting: {default: {soft: always}}
      actors: [*me, {<<: *foe, name: first, threat: 1, position: [10, 0, -3]}, *foe, *right]
      timeline: [{at: 0.2 s, actor: first, do: leave}, {at: 0.5 s, actor: right, set: {threat: 1}}, {<<: *lock, at: 0.6 s}, {<<: *lock, at: 1 s}]
    expect: [{<<: *mine, at: 0.6, lockTargetId: foe, mode: hard, switchSeq: 2, lockBreakReason: targetLeft}]
    count: [{<<: *mine, times: 3}, {type: lockFailed, times: 0}]

  - name: a soft lock survives a dodge, and cannot be cycled
    scenario:
      duration: 1 s
      targeting: {default: {soft: always}}
      actors: [*me, *foe, *right]
      timeline: [{at: 0.1 s, actor: me, do: cycleRight}, {at: 0.2 s, actor: me, do: dodge}]
    count: [{<<: *mine, times: 1}]

  - name: a soft lock survives its target's dodge, with no rival ahead
    scenario:
      duration: 1 s
      targeting: {default: {soft: always, switchDwell: 50 ms}}
      actors: [*me, *foe, *right]
      timeline: [{at: 0.2 s, actor: foe, do: dodge}]
    count: [{<<: *mine, times: 1}]

  - name: a soft lock has the grace too
    scenario:
      duration: 2 s
      map: {boxes: [*wall]}
      targeting: {default: {soft: always}}
      actors: [*me, *foe, {<<: *right, position: [30, 0, -15]}]
      timeline: [*hide]
    expect: [{<<: *mine, at: 1.1, lockTargetId: right, lockBreakReason: occluded, switchSeq: 2}]

  - name: whileAttacking locks for the attack that starts it
    scenario:
      duration: 2 s
      targeting: {default: {soft: whileAttacking}}
      weapons: {beam: {<<: *beam, startup: 0.2 s, recovery: 0.3 s}}
      actors: [*me, *foe]
      timeline: [*zap]
    expect: [{<<: *mine, at: 0.5, lockTargetId: foe, mode: soft}, {type: attack, verdict: ok}, {type: damage, at: 0.7, amount: 10}, {<<: *mine, after: 0.98, lockTargetId: 0, mode: none}]

  - name: super armour holds both kinds of switch
    scenario:
      duration: 2 s
      targeting: {default: {soft: always}}
      actors: [*me, {<<: *foe, flags: [superArmor]}, *right]
      timeline:
        - {at: 0.1 s, actor: right, set: {threat: 1}}
        - {<<: *lock, at: 0.8 s}
        - {at: 1 s, actor: me, do: cycleRight}
        - {at: 1.2 s, actor: foe, set: {flags: []}}
        - {at: 1.5 s, actor: me, do: cycleRight}
    expect: [{<<: *mine, at: 1.5, lockTargetId: right, switchSeq: 2}]

  - name: cycling with nobody else, or with no lock, does nothing
    scenario:
      duration: 1 s
      actors: [*me, *foe]
      timeline: [{at: 0 s, actor: me, do: cycleLeft}, {at: 0.1 s, actor: me, do: unlock}, {<<: *lock, at: 0.2 s}, {at: 0.4 s, actor: me, do: cycleRight}]
    count: [{type: lock, times: 1}, {type: lock, at: 0.2, times: 1}, {type: lockFailed, times: 0}]

  - name: cycling skips the hidden, and starts from a target outside the cone
    scenario:
      duration: 1 s
      map: {boxes: [*wall]}
      actors: [*me, *foe, {<<: *right, position: [20, 0, 10]}, {<<: *foe, name: a, position: [20, 3, 2]}, {<<: *foe, name: b, position: [10, 0, -5]}]
      timeline: [*lock, {at: 0.2 s, actor: foe, set: {position: [0, 0, 10]}}, {at: 0.4 s, actor: me, do: cycleLeft}]
    expect: [{<<: *mine, lockTargetId: foe}, {<<: *mine, lockTargetId: a, switchSeq: 2}]

  - name: a hard lock ends at holdCone
    scenario:
      duration: 1 s
      targeting: {default: {holdCone: {horizontal: 120, vertical: 90}}}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.2 s, actor: foe, set: {position: [10, 0, 16]}}, {at: 0.5 s, actor: foe, set: {position: [10, 11, 0]}}]
    expect: [{<<: *mine, at: 0.5, lockBreakReason: outOfCone}]

  - name: the first reason wins when several fall in one tick
    scenario:
      duration: 2 s
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 0.2 s, actor: me, do: unlock}
        - {at: 0.2 s, actor: foe, set: {flags: [phased]}}
        - {at: 0.3 s, actor: foe, set: {flags: []}}
        - {<<: *lock, at: 0.3 s}
        - {at: 0.4 s, actor: me, do: dodge}
        - {at: 0.4 s, actor: me, do: unlock}
        - {<<: *lock, at: 1 s}
        - {at: 1.2 s, actor: me, do: dodge}
        - {at: 1.2 s, actor: foe, set: {position: [90, 0, 0]}}
    expect: [{<<: *mine, lockBreakReason: targetCloaked}, {<<: *mine, lockBreakReason: cancelled}, {<<: *mine, lockBreakReason: dodged}]

  - name: hitstun breaks a hard lock from twenty frames, and never a soft one
    scenario:
      duration: 3 s
      targeting: {default: {soft: always}}
      weapons: {light: {<<: *rifle, hitstun: 19 frames}, heavy: {<<: *rifle, hitstun: 20 frames}}
      actors: [*me, *foe]
      timeline:
        - {<<: *shoot, weapon: heavy}
        - {<<: *lock, at: 0.6 s}
        - {<<: *shoot, at: 1 s, weapon: light}
        - {<<: *shoot, at: 2 s, weapon: heavy}
    expect: [{<<: *mine, at: 0.6, mode: hard, switchSeq: 1}, {<<: *mine, at: 2.02, mode: soft}]
    count: [{<<: *mine, before: 1.9, times: 2}]

  - name: heavyHitstun is a rule of the arena
    scenario:
      duration: 1 s
      rules: {heavyHitstun: 100 ms}
      weapons: {rifle: {<<: *rifle, hitstun: 6 frames}}
      actors: [*me, *foe]
      timeline: [*lock, *shoot]
    expect: [{<<: *mine, at: 0.125, within: 0.005, lockBreakReason: hitstun}]

  - name: health set to nothing kills
    scenario:
      duration: 1 s
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.5 s, actor: foe, set: {health: 0}}]
    expect: [{<<: *mine, at: 0.5, lockBreakReason: targetDied}]
    count: [{type: died, actorId: foe, times: 1}]

  - name: lock time rounds to the nearest tick, and an attack in that tick goes through
    scenario:
      duration: 1 s
      tickRate: 20
      targeting: {default: {lockTime: 230 ms}}
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {<<: *zap, at: 0.2 s}, {<<: *zap, at: 0.25 s}]
    expect: [{type: attack, verdict: stillAcquiring}, {<<: *mine, at: 0.275, within: 0.01, phase: locked}, {type: attack, verdict: ok}]

  - name: a claim from before the lock completed is still acquiring
    scenario:
      duration: 1 s
      targeting: {default: {lockTime: 0.4 s}}
      weapons: {beam: *beam, free: {<<: *beam, needsLock: never}}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {<<: *zap, claim: &old {lockTargetId: foe, switchSeq: 1, age: 200 ms}}
        - {<<: *zap, at: 0.55 s, weapon: free, claim: *old}
    expect: [{type: attack, verdict: stillAcquiring}, {type: attack, verdict: ok}, {type: damage, amount: 10}]

  - name: an empty claim is fine for a free weapon and wrong for a locked one
    scenario:
      duration: 1 s
      weapons: {beam: *beam, rifle: *rifle}
      actors: [*me, *foe]
      timeline:
        - {<<: *zap, at: 0 s}
        - {<<: *lock, at: 0.1 s}
        - {<<: *zap, at: 0.2 s, weapon: rifle, claim: {lockTargetId: 0, switchSeq: 9}}
        - {<<: *zap, claim: {lockTargetId: 0, switchSeq: 1}}
        - {<<: *zap, at: 0.6 s, weapon: rifle, claim: {lockTargetId: me, switchSeq: 1}}
    expect:
      - {type: attack, verdict: noLock, lockTargetId: 0, switchSeq: 0}
      - {type: damage, lockTargetId: 0, switchSeq: 9, amount: 10}
      - {type: attack, verdict: wrongTarget}
      - {type: attack, verdict: wrongTarget, lockTargetId: me}

  - name: a scenario grants its claims all of maxRewind
    scenario:
      duration: 2 s
      rules: {maxRewind: 1 s}
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.4 s, actor: me, do: unlock}, {<<: *zap, at: 1.2 s, claim: {<<: *old, age: 900 ms}}]
    count: [{type: damage, amount: 10, times: 1}]

  - name: a claim from before the start finds no lock
    scenario:
      duration: 1 s
      weapons: {beam: *beam, rifle: *rifle}
      actors: [*me, *foe]
      timeline: [*lock, {<<: *zap, at: 0.1 s, claim: *old}]
    expect: [{type: attack, verdict: noLock}]

  - name: the same target locked again has another number
    scenario:
      duration: 1 s
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {at: 0.1 s, actor: me, do: unlock}, {<<: *lock, at: 0.2 s}, {<<: *zap, claim: {lockTargetId: foe, switchSeq: 1}}]
    expect: [{type: attack, verdict: wrongSeq}]

  - name: busy comes before a forged claim, and a refusal starts no cooldown
    scenario:
      duration: 2 s
      weapons: {beam: {<<: *beam, cooldown: 0.5 s}}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {<<: *zap, at: 0.4 s, claim: &forged {lockTargetId: foe, switchSeq: 7}}
        - *zap
        - {<<: *zap, at: 59 frames, claim: *forged}
        - {<<: *zap, at: 1 s}
    expect: [{type: attack, verdict: wrongSeq}, {type: attack, verdict: ok}, {type: attack, verdict: busy}, {type: attack, verdict: ok}]

  - name: the dead are busy
    scenario:
      duration: 1 s
      weapons: {beam: *rifle, rifle: *rifle}
      actors: [{<<: *me, health: 10}, *foe]
      timeline: [*shoot, *zap, {<<: *lock, at: 0.6 s}]
    expect: [{type: died, actorId: me}, {type: attack, actorId: me, verdict: busy}]
    never: [*mine]

  - name: a late ray hits a runner where it was drawn
    scenario:
      duration: 2 s
      weapons: {beam: *rifle}
      actors: [*me, {<<: *foe, position: [20, 0, -8], velocity: [0, 0, 10]}]
      timeline: [{<<: *zap, at: 1 s, claim: {lockTargetId: 0, switchSeq: 0, age: 200 ms}}, {<<: *zap, at: 1.05 s}]
    count: [{type: damage, amount: 10, at: 1, times: 1}, {type: damage, times: 1}]

  - name: a late beam reaches a runner that has since gone behind a wall
    scenario:
      duration: 2 s
      map: {boxes: [*wall]}
      weapons: {beam: *beam}
      actors: [*me, {<<: *foe, position: [20, 0, -5], velocity: [0, 0, 10]}]
      timeline: [*lock, {<<: *zap, at: 1 s, claim: *old}, {<<: *zap, at: 1.1 s}]
    expect: [{type: damage, verdict: ok}, {type: damage, verdict: occluded}]

  - name: a late beam does not reach back across a teleport
    scenario:
      duration: 2 s
      map: {boxes: [*wall]}
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, *hide, {<<: *zap, at: 0.6 s, claim: *old}]
    expect: [{type: damage, verdict: occluded}]

  - name: a dodge counts as it stands now, for twelve frames of its twenty
    scenario:
      duration: 2 s
      weapons: {beam: *beam, rifle: *rifle}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 30 frames, actor: foe, do: dodge}
        - {<<: *zap, claim: *old}
        - {<<: *zap, at: 41 frames}
        - {<<: *zap, at: 42 frames, claim: {<<: *old, age: 1 frames}}
        - {<<: *shoot, at: 49 frames}
        - {<<: *shoot, at: 50 frames}
    expect:
      - {type: damage, verdict: invulnerable}
      - {type: damage, verdict: invulnerable}
      - {type: damage, verdict: ok}
      - {type: attack, actorId: foe, verdict: busy}
      - {type: attack, actorId: foe, verdict: ok}

  - name: a claim with only an age is honest about the past
    scenario:
      duration: 1 s
      weapons: {beam: *beam}
      actors: [*me, *foe]
      timeline: [*lock, {<<: *zap, claim: {age: 100 ms}}]
    expect: [{type: attack, verdict: ok, lockTargetId: foe, switchSeq: 1}]

  - name: an attack written before its lock in one tick still claims it
    scenario: {duration: 0.5 s, weapons: {beam: *beam}, actors: [*me, *foe], timeline: [{<<: *zap, at: 0 s}, *lock]}
    expect: [*mine, {type: attack, verdict: ok}, {type: damage, at: 0}]

  - name: two attacks in one tick each get a verdict
    scenario:
      duration: 1 s
      weapons: {beam: {<<: *beam, cooldown: 1 s}}
      actors: [*me, *foe]
      timeline: [*lock, *zap, *zap]
    expect: [{type: attack, at: 0.5, verdict: ok}, {type: attack, at: 0.5, verdict: busy}]
