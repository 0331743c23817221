# Defaults, boundaries and combinations of weapons, worked out from the rules without the code.
# `within: 0.005` pins a tick at 60 Hz: an event's time is the middle of its tick.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &pal {<<: *foe, name: pal, team: red, position: [10, 0, 0]}
  - &bolt {kind: projectile, damage: 10, speed: 20, lifetime: 3 s}
  - &seeker {<<: *bolt, select: nearest, guidance: &homing {law: pursuit, turnRate: 8 deg/frame}}
  - &rifle {kind: hitscan, damage: 10}
  - &beam {<<: *rifle, converge: true, needsLock: atLaunch}
  - &sword {kind: melee, damage: 10}
  - &lock {at: 0 s, actor: me, do: lock}
  - &fire {at: 0 s, actor: me, do: attack, weapon: w}
  - &reply {at: 0 s, actor: foe, do: attack, weapon: v}
  - &sidestep {at: 0.5 s, actor: foe, set: {position: [20, 0, 5]}}
  - &parry {at: 0.9 s, actor: foe, do: parry}
  - &hurt {type: damage, victimId: foe, verdict: ok}

cases:
  - name: a shot leaves the eye, flies in its launch tick and lasts five seconds
    scenario: {duration: 6 s, weapons: {w: {kind: projectile, damage: 1, speed: 10}}, actors: [{name: me, team: red, velocity: [0, 0, 6]}], timeline: [*fire]}
    expect: [{type: launched, targetId: 0}, {type: projectileEnded, at: 4.992, within: 0.005, cause: expired, near: [50, 0.7, 0.1, 0.01]}]

  - name: the last step of a life counts
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, speed: 60, lifetime: 20 frames}}
      actors: [*me, {<<: *foe, position: [20.4, 0, 0]}]
      timeline: [*fire]
    expect: [{type: projectileEnded, cause: hit, near: [19.9, 0, 0, 0.01]}, *hurt]

  - name: the range cuts the last step short
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, speed: 600, maxRange: 19}, v: {<<: *bolt, speed: 600, maxRange: 19.6}}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *fire, at: 1 s, weapon: v}]
    expect: [{type: projectileEnded, cause: range, near: [19, 0, 0, 0.01]}, {<<: *hurt, weapon: v}]

  - name: a shot that starts inside a body touches it at once, even flying away
    scenario: {duration: 1 s, weapons: {w: *bolt}, actors: [*me, {<<: *foe, position: [-0.4, 0, 0]}], timeline: [*fire]}
    expect: [{<<: *hurt, at: 0.008, within: 0.005}]

  - name: a body that crosses a shot within one tick is hit
    scenario:
      duration: 1 s
      tickRate: 20
      weapons: {w: *bolt}
      actors: [*me, {<<: *foe, position: [10.5, 0, -52.5], velocity: [0, 0, 100]}]
      timeline: [*fire]
    expect: [*hurt]

  - name: a teleport sweeps nothing on its way
    scenario:
      duration: 1 s
      weapons: {w: {<<: *bolt, speed: 1}}
      actors: [*me, {<<: *foe, position: [0.5, 0, -5]}]
      timeline: [*fire, {at: 0.5 s, actor: foe, set: {position: [0.5, 0, 5]}}]
    never: [{type: damage}]

  - name: a radius widens a shot against bodies and walls
    scenario:
      duration: 3 s
      map: {boxes: [{min: [30, -5, -5], max: [31, 5, 5]}]}
      weapons: {w: {<<: *bolt, radius: 0.45}, v: {<<: *bolt, radius: 0.55}}
      actors: [*me, {<<: *foe, position: [20, 0, 1]}]
      timeline: [*fire, {<<: *fire, at: 0.1 s, weapon: v}]
    expect: [{<<: *hurt, weapon: v}, {type: projectileEnded, weapon: w, cause: wall, near: [29.55, 0, 0, 0.02]}]

  - name: a shot that starts inside a wall goes nowhere
    scenario:
      duration: 2 s
      map: {boxes: [{min: [-2, -2, -2], max: [2, 2, 2]}]}
      weapons: {w: *bolt}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [{type: projectileEnded, cause: wall}]

  - name: the dead have no body, even for the rest of a volley in that tick
    scenario:
      duration: 3 s
      weapons: {w: {<<: *bolt, damage: 500, count: 2, stagger: 1 frames}}
      actors: [*me, *foe, {<<: *foe, name: behind, position: [30, 0, 0]}]
      timeline: [*fire]
    expect: [{<<: *hurt, amount: 500}, {type: died, actorId: foe}, {type: damage, victimId: behind}]

  - name: two fatal hits in one tick kill once
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, damage: 100, count: 2}}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [*hurt, {type: damage, verdict: targetGone, amount: 0}]
    count: [{type: died, times: 1}, {type: launched, at: 0, times: 2}]

  - name: friendly fire lets an ally stop rays and shots
    scenario:
      duration: 2 s
      rules: {friendlyFire: true}
      weapons: {w: *bolt, v: *rifle}
      actors: [*me, *pal, *foe]
      timeline: [*fire, {<<: *fire, at: 1 s, weapon: v}]
    count: [{type: damage, victimId: pal, amount: 10, times: 2}, {type: damage, times: 2}]

  - name: a ray passes an ally and reaches a hundred metres
    scenario:
      duration: 1 s
      weapons: {w: *rifle}
      actors: [*me, *pal, {<<: *foe, position: [99.9, 0, 0]}]
      timeline: [*fire, {at: 0.5 s, actor: foe, set: {position: [101, 0, 0]}}, {<<: *fire, at: 0.6 s}]
    count: [{<<: *hurt, times: 1}, {type: damage, times: 1}]

  - name: a converging ray goes behind its owner, and no further than its reach
    scenario:
      duration: 1 s
      weapons: {w: {<<: *beam, reach: 25}}
      actors: [*me, *foe]
      timeline:
        - *lock
        - {at: 0.1 s, actor: foe, set: {position: [-25, 0, 0]}}
        - {<<: *fire, at: 0.2 s}
        - {at: 0.3 s, actor: foe, set: {position: [-25.2, 0, 0]}}
        - {<<: *fire, at: 0.4 s}
    expect: [*hurt, {type: damage, verdict: outOfReach, amount: 0}]

  - name: a converging ray with no claim follows the aim
    scenario: {duration: 1 s, weapons: {w: {<<: *rifle, converge: true}}, actors: [*me, *foe], timeline: [*fire]}
    expect: [*hurt]

  - name: a plain ray is not bent by a hard lock
    scenario: {duration: 1 s, weapons: {w: *rifle}, actors: [*me, {<<: *foe, position: [20, 0, 5]}], timeline: [*lock, {<<: *fire, at: 0.5 s}]}
    never: [*hurt]

  - name: a target that leaves during the startup is gone
    scenario:
      duration: 1 s
      weapons: {w: {<<: *beam, startup: 0.5 s}}
      actors: [*me, *foe]
      timeline: [*lock, *fire, {at: 0.2 s, actor: foe, do: leave}]
    expect: [{type: damage, at: 0.508, within: 0.005, victimId: foe, verdict: targetGone, amount: 0}]

  - name: startup and recovery bar every weapon, to the tick, and cooldown only its own
    scenario:
      duration: 2 s
      weapons: {w: {<<: *rifle, startup: 10 frames, recovery: 20 frames, cooldown: 1 s}, v: *rifle}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *fire, at: 9 frames, weapon: v}, {<<: *fire, at: 29 frames, weapon: v}, {<<: *fire, at: 30 frames, weapon: v}, {<<: *fire, at: 1 s}]
    expect:
      - {type: attack, verdict: busy}
      - {<<: *hurt, at: 0.175, within: 0.005}
      - {type: attack, verdict: busy}
      - {type: attack, weapon: v, verdict: ok}
      - {type: attack, weapon: w, verdict: ok}

  - name: hitstun cancels a startup and makes its victim busy
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, startup: 0.5 s}, v: {<<: *rifle, hitstun: 6 frames}}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *reply, at: 0.2 s}, {<<: *fire, at: 0.25 s}, {<<: *fire, at: 0.35 s}]
    expect: [{type: attack, actorId: me, verdict: busy}, {type: attack, actorId: me, verdict: ok}]
    count: [{type: launched, times: 1}, {type: launched, at: 0.85, times: 1}]

  - name: a hit with no hitstun leaves a startup alone, and death does not
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, startup: 0.5 s}, v: *rifle}
      actors: [{<<: *me, health: 20}, *foe]
      timeline: [*fire, {<<: *reply, at: 0.2 s}, {<<: *fire, at: 0.6 s}, {<<: *reply, at: 0.8 s}]
    count: [{type: launched, times: 1}]

  - name: a volley that has begun leaves its owner free
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, count: 3, stagger: 0.3 s}, v: *rifle}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *fire, at: 0.1 s, weapon: v}]
    expect: [{type: attack, weapon: v, verdict: ok}]
    count: [{type: launched, times: 3}]

  - name: a parry does not make its owner busy
    scenario: {duration: 1 s, weapons: {v: *rifle}, actors: [*me, *foe], timeline: [{<<: *parry, at: 0 s}, {<<: *reply, at: 0.1 s}]}
    expect: [{type: attack, verdict: ok}]

  - name: a swing takes the lock target in its arc, else the nearest
    scenario:
      duration: 1 s
      weapons: {w: *sword}
      actors: [*me, {<<: *foe, position: [1.9, 0, 0], threat: 1}, {<<: *foe, name: close, position: [1, 0, 0.9]}]
      timeline: [*lock, *fire, {at: 0.3 s, actor: foe, set: {position: [1, 0, -1.1]}}, {<<: *fire, at: 0.5 s}]
    expect: [*hurt, {type: damage, victimId: close, lockTargetId: foe, amount: 10}]
    count: [{type: damage, times: 2}]

  - name: a swing takes a near bystander when the lock target is far
    scenario:
      duration: 1 s
      weapons: {w: *sword}
      actors: [*me, {<<: *foe, threat: 1}, {<<: *foe, name: close, position: [1.5, 0, 0.9]}]
      timeline: [*lock, *fire]
    expect: [{type: damage, victimId: close, lockTargetId: foe, amount: 10}]

  - name: a swing does not cut through a wall or an ally
    scenario:
      duration: 1 s
      map: {boxes: [{min: [0.9, -5, 0], max: [1, 5, 5]}]}
      weapons: {w: {<<: *sword, cleave: all}}
      actors: [*me, {<<: *foe, position: [1.7, 0, 0.6]}, {<<: *pal, position: [1.2, 0, -0.8]}]
      timeline: [*fire]
    never: [{type: damage, verdict: ok}, {type: damage, victimId: pal}]

  - name: a late swing is judged where the target was drawn
    scenario:
      duration: 1 s
      weapons: {w: *sword}
      actors: [*me, {<<: *foe, position: [1, 0, 0], velocity: [3, 0, 0]}]
      timeline: [*lock, {<<: *fire, at: 0.5 s, claim: {lockTargetId: foe, switchSeq: 1, age: 300 ms}}]
    expect: [*hurt]

  - name: a parry lasts ten frames, against a swing too
    scenario:
      duration: 1 s
      weapons: {w: *sword}
      actors: [*me, {<<: *foe, position: [1.5, 0, 0]}]
      timeline: [{<<: *parry, at: 0 s}, *fire, {<<: *fire, at: 9 frames}, {<<: *fire, at: 10 frames}]
    expect: [{type: damage, verdict: parried, amount: 0}, {type: damage, verdict: parried}, *hurt]

  - name: a reflection keeps the remaining life and sends one parried event
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, lifetime: 1.5 s}}
      actors: [*me, *foe]
      timeline: [*fire, *parry]
    expect: [{type: projectileEnded, actorId: foe, at: 1.492, within: 0.005, cause: expired, near: [9, 0, 0, 0.35]}]
    count: [{type: damage, actorId: me, victimId: foe, verdict: parried, amount: 0, times: 1}, {type: damage, times: 1}]

  - name: strip sends it back unguided
    scenario:
      duration: 4 s
      weapons: {w: {<<: *seeker, onReflect: strip}}
      actors: [*me, *foe]
      timeline: [*fire, *parry, {at: 1.2 s, actor: me, set: {position: [0, 0, 4]}}]
    expect: [{type: reflected, actorId: foe, targetId: 0}, {type: projectileEnded, cause: expired, near: [-21, 0, 0, 0.4]}]

  - name: ignore cannot be parried
    scenario: {duration: 2 s, weapons: {w: {<<: *seeker, onReflect: ignore}}, actors: [*me, *foe], timeline: [*fire, *parry]}
    expect: [*hurt]
    never: [{type: reflected}]

  - name: a reflected shot that needed the lock throughout homes without one
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, select: locked, needsLock: throughout}}
      actors: [*me, *foe]
      timeline: [*lock, *fire, *parry, {at: 1.1 s, actor: me, do: unlock}, {at: 1.2 s, actor: me, set: {position: [0, 0, 4]}}]
    expect: [{type: damage, victimId: me, amount: 10}]

  - name: a switch ends guidance that needs the lock throughout
    scenario:
      duration: 3.5 s
      weapons: {w: {<<: *seeker, select: locked, needsLock: throughout}}
      actors: [*me, *foe, {<<: *foe, name: left, position: [20, 0, -8]}]
      timeline: [*lock, *fire, {at: 0.2 s, actor: me, do: cycleLeft}, *sidestep]
    expect: [{type: projectileEnded, cause: expired, near: [60, 0, 0, 0.1]}]

  - name: a missile outlives its owner's departure, and still kills
    scenario:
      duration: 2 s
      weapons: {w: {<<: *seeker, damage: 100}}
      actors: [*me, *pal, *foe]
      timeline: [*fire, {at: 0.1 s, actor: me, do: leave}, *sidestep]
    expect: [{<<: *hurt, actorId: me}, {type: died, actorId: foe, killerId: me}]

  - name: nearest looks behind, but not through walls or past the range
    scenario:
      duration: 1 s
      map: {boxes: [{min: [2, -5, -5], max: [3, 5, 5]}]}
      weapons: {w: *seeker, v: {<<: *seeker, select: highestHealth}}
      actors:
        - *me
        - {<<: *foe, position: [5, 0, 0], health: 900}
        - {<<: *foe, name: back, position: [-10, 0, 0]}
        - {<<: *foe, name: tank, position: [-10, 0, 20], health: 300}
        - {<<: *foe, name: hurt, position: [-10, 0, -20], health: 400}
        - {<<: *foe, name: far, position: [-41, 0, 0], health: 900}
      timeline: [{at: 0 s, actor: hurt, set: {health: 200}}, *fire, {<<: *fire, at: 0.1 s, weapon: v}]
    expect: [{type: launched, targetId: back}, {type: launched, targetId: tank}]

  - name: lastHitter is nobody, then the latest
    scenario:
      duration: 1 s
      weapons: {w: {<<: *seeker, select: lastHitter}, v: *rifle, big: {<<: *rifle, damage: 50}}
      actors: [*me, *foe, {<<: *foe, name: back, position: [-30, 0, 0], aim: [1, 0, 0]}]
      timeline: [*fire, {<<: *reply, at: 0.1 s, weapon: big}, {<<: *reply, at: 0.2 s, actor: back}, {<<: *fire, at: 0.3 s}]
    expect: [{type: launched, targetId: 0}, {type: launched, targetId: back}]

  - name: each shot of a volley selects at its own launch
    scenario:
      duration: 1 s
      weapons: {w: {<<: *seeker, count: 2, stagger: 0.5 s}}
      actors: [*me, *foe, {<<: *foe, name: late, position: [30, 0, 9]}]
      timeline: [*fire, {at: 0.2 s, actor: late, set: {position: [5, 0, 9]}}]
    expect: [{type: launched, targetId: foe}, {type: launched, targetId: late}]

  - name: a launch at the target needs no guidance
    scenario: {duration: 2 s, weapons: {w: {<<: *bolt, select: nearest, launch: target}}, actors: [*me, {<<: *foe, position: [0, -20, 0]}], timeline: [*fire]}
    expect: [{<<: *hurt, at: 0.975, within: 0.005}]

  - name: a lead with no intercept sets off at the target
    scenario:
      duration: 4 s
      weapons: {w: {<<: *bolt, select: nearest, launch: lead}}
      actors: [*me, {<<: *foe, position: [0, 0, 20], velocity: [0, 0, 30]}]
      timeline: [*fire]
    expect: [{type: projectileEnded, near: [0, 0, 60, 0.1]}]

  - name: a faster target is met at the earlier root
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, speed: 10, guidance: {law: intercept, turnRate: unlimited}}}
      actors: [*me, {<<: *foe, position: [30, 0, 5], velocity: [-20, 0, 0]}]
      timeline: [*fire]
    expect: [{<<: *hurt, at: 1.04}]

  - name: a target dead astern is turned onto
    scenario: {duration: 3 s, weapons: {w: *seeker}, actors: [{<<: *me, aim: [0, 1, 0]}, {<<: *foe, position: [0, -20, 0]}], timeline: [*fire]}
    expect: [*hurt]
    maxTurn: 8

  - name: steering starts at exactly the straight age
    scenario:
      duration: 1 s
      weapons: {w: {<<: *seeker, speed: 60, lifetime: 11 frames, guidance: {law: pursuit, turnRate: unlimited, straightFor: 10 frames}}}
      actors: [*me, {<<: *foe, position: [10, 0, 20]}]
      timeline: [*fire]
    expect: [{type: projectileEnded, near: [10, 0, 1, 0.01]}]

  - name: pn does not jerk when its straight phase ends
    scenario:
      duration: 1 s
      weapons: {w: {<<: *seeker, lifetime: 0.6 s, guidance: {law: pn, turnRate: unlimited, straightFor: 0.5 s}}}
      actors: [*me, {<<: *foe, position: [25, 0, 15]}]
      timeline: [*fire]
    maxTurn: 2.5

  - name: a snapshot is timed from the start of the attack, for the whole volley
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, select: locked, startup: 0.5 s, count: 2, stagger: 0.5 s, guidance: {<<: *homing, tracking: snapshot, snapshotAt: 0.2 s}}}
      actors: [*me, *foe, {<<: *foe, name: decoy, position: [40, 0, 10]}]
      timeline: [*lock, *fire, {<<: *sidestep, at: 0.1 s}, {at: 0.3 s, actor: foe, set: {position: [20, 0, -5]}}]
    count: [{type: damage, victimId: decoy, times: 1}, {<<: *hurt, times: 0}]

  - name: a snapshot before the launch works for a selected target too
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, startup: 0.5 s, guidance: {<<: *homing, tracking: snapshot}}}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *sidestep, at: 0.2 s}]
    never: [{type: damage}]

  - name: tracking is live until the snapshot
    scenario:
      duration: 2 s
      weapons: {w: {<<: *seeker, guidance: {<<: *homing, tracking: snapshot, snapshotAt: 0.6 s}}}
      actors: [*me, *foe]
      timeline: [*fire, *sidestep]
    expect: [*hurt]

  - name: a frozen point behind the launch is still flown to
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, guidance: {<<: *homing, tracking: snapshot}}}
      actors: [*me, {<<: *foe, position: [-15, 0, 5]}]
      timeline: [*fire]
    expect: [*hurt]

  - name: a frozen point is neither airborne nor moving
    scenario:
      duration: 3 s
      weapons: {w: {<<: *seeker, guidance: {law: intercept, turnRate: unlimited, tracking: snapshot, airborneAfter: never}}}
      actors: [*me, {<<: *foe, position: [0, 10, 0], velocity: [6, 0, 0], flags: [airborne]}, {<<: *foe, name: decoy, position: [0.3, 30, 0]}]
      timeline: [*fire]
    expect: [{type: damage, victimId: decoy}]

  - name: an airborne target is steered at from airborneAfter, and a flyer at once
    scenario:
      duration: 2 s
      weapons: {w: {<<: *seeker, guidance: {law: pursuit, turnRate: unlimited, airborneAfter: 0.5 s}}}
      actors: [*me, {<<: *foe, position: [10, 10, 0], flags: [airborne]}]
      timeline: [*fire]
    expect: [{<<: *hurt, at: 0.975, within: 0.005}]

  - name: a missile keeps homing on an invulnerable target, and loses a phased one
    scenario:
      duration: 5 s
      weapons: {w: *seeker}
      actors: [*me, *foe]
      timeline:
        - *fire
        - {at: 0.2 s, actor: foe, set: {flags: [invulnerable]}}
        - *sidestep
        - {at: 0.8 s, actor: foe, set: {flags: []}}
        - {<<: *fire, at: 1.5 s}
        - {at: 1.8 s, actor: foe, set: {flags: [phased], position: [20, 0, -5]}}
    count: [{<<: *hurt, times: 1}, {type: projectileEnded, cause: expired, times: 1}]

  - name: a slow shot inside two invulnerable bodies tells each once
    scenario:
      duration: 3 s
      weapons: {w: {<<: *bolt, speed: 2}}
      actors:
        - *me
        - {<<: *foe, position: [2, 0, 0], flags: [invulnerable]}
        - {<<: *foe, name: twin, position: [2.2, 0, 0], flags: [invulnerable]}
      timeline: [*fire]
    count: [{type: damage, victimId: foe, times: 1}, {type: damage, victimId: twin, times: 1}]

  - name: a slowdown with no target never starts
    scenario:
      duration: 2 s
      weapons: {w: {<<: *seeker, lifetime: 1 s, guidance: {<<: *homing, slowdown: {by: 0.5, for: 1 s}}}}
      actors: [*me]
      timeline: [*fire]
    expect: [{type: projectileEnded, near: [20, 0, 0, 0.01]}]

  - name: equals lose one each, and the tougher flies on
    scenario:
      duration: 2 s
      weapons:
        w: {<<: *bolt, radius: 1, speed: 15, clash: {priority: 1, durability: 2}}
        v: {<<: *bolt, radius: 1, clash: {priority: 1, durability: 1}}
      actors: [*me, *foe]
      timeline: [*fire, *reply]
    expect: [{type: projectileEnded, weapon: v, cause: clash}, *hurt]

  - name: a winner on its last durability goes too
    scenario:
      duration: 2 s
      weapons:
        w: {<<: *bolt, radius: 0.1, clash: {priority: 2, durability: 1}}
        v: {<<: *bolt, radius: 0.1, clash: {priority: 0, durability: 9}}
      actors: [*me, *foe]
      timeline: [*fire, *reply]
    count: [{type: projectileEnded, cause: clash, times: 2}]

  - name: two tough equals pass, having lost one each
    scenario:
      duration: 3 s
      weapons: {w: &tough {<<: *bolt, radius: 1, speed: 10, clash: {priority: 1, durability: 2}}, v: *tough}
      actors: [*me, *foe]
      timeline: [*fire, *reply]
    count: [{type: damage, amount: 10, times: 2}]

  - name: a shot with no clash is passed through
    scenario:
      duration: 2 s
      weapons: {w: *tough, v: {<<: *bolt, radius: 1}}
      actors: [*me, *foe]
      timeline: [*fire, *reply]
    never: [{type: projectileEnded, cause: clash}]

  - name: shots with no radius clash head on
    scenario:
      duration: 2 s
      weapons: {w: &thin {<<: *bolt, speed: 23, clash: {priority: 1, durability: 1}}, v: *thin}
      actors: [*me, *foe]
      timeline: [*fire, *reply]
    count: [{type: projectileEnded, cause: clash, times: 2}]

  - name: a healing shot passes an enemy and mends an ally
    scenario:
      duration: 2 s
      weapons: {w: {<<: *bolt, damage: -30}}
      actors: [*me, {<<: *foe, position: [5, 0, 0]}, *pal]
      timeline: [{at: 0 s, actor: pal, set: {health: 50}}, *fire]
    expect: [{type: damage, victimId: pal, amount: -30, verdict: ok}]
    never: [*hurt]

  - name: a weapon's own profile selects for it
    scenario:
      duration: 1 s
      targeting: {long: {range: {max: 90}}}
      weapons: {v: *seeker, w: {<<: *seeker, targeting: long}}
      actors: [*me, {<<: *foe, position: [80, 0, 0]}]
      timeline: [{<<: *fire, weapon: v}, {<<: *fire, at: 0.1 s}]
    expect: [{type: launched, targetId: 0}, {type: launched, targetId: foe}]

  - name: the other kinds work with few keys
    scenario:
      duration: 9 s
      map: {boxes: [{min: [-50, -1.5, -50], max: [50, -0.5, 50]}]}
      weapons:
        w: {kind: grenade, damage: 1, speed: 20}
        blink: {kind: teleport, damage: 1, needsLock: atLaunch}
        dash: {kind: lunge, damage: 1, speed: 20}
        ram: {kind: charge, damage: 1, speed: 20}
      actors: [*me, {<<: *foe, position: [8, 0, 0]}]
      timeline:
        - *lock
        - *fire
        - {<<: *fire, at: 2 s, weapon: blink}
        - &home {at: 3 s, actor: me, set: {position: [0, 0, 0]}}
        - {<<: *fire, at: 4 s, weapon: dash}
        - {<<: *home, at: 6 s}
        - {<<: *fire, at: 7 s, weapon: ram}
    expect: [{<<: *hurt, weapon: w}, {<<: *hurt, weapon: blink}, {<<: *hurt, weapon: dash}, {<<: *hurt, weapon: ram}]
