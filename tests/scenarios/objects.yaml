# Pickups, zones and barriers, as docs/effects.md states them.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &fire {at: 0.5 s, actor: me, do: attack, weapon: w}
  - &rifle {kind: hitscan, damage: 10}
  - &gate {kind: barrier, size: [1, 6, 6], health: 10, posts: [[10, 0, 0]]}
  - &broken {type: object, change: broken, actorId: me}

cases:
  - name: a health pack waits for one who needs it, and comes back
    scenario:
      duration: 3 s
      objects: {pack: {kind: pickup, health: 25, respawn: 1 s, posts: [[20, 0, 0]]}}
      weapons: {w: *rifle}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [{type: object, change: taken, actorId: foe, at: 0.52}, {type: object, change: spawned, at: 1.52}]
    count: [{type: object, change: taken, times: 1}]
    never: [{type: object, change: ended}]

  - name: a pickup goes to the nearest who can use it, and gives its effect
    scenario:
      duration: 1 s
      effects: {haste: {duration: 5 s}}
      objects:
        boots: {kind: pickup, radius: 30, effect: haste, posts: [[11, 0, 0]]}
        flag: {kind: pickup, radius: 30, posts: [[9, 0, 0]]}
      actors: [*me, *foe]
    expect:
      - {type: object, object: boots, change: taken, actorId: foe}
      - {type: object, object: flag, change: taken, actorId: me}
      - {type: effect, effect: haste, actorId: foe}
    count: [{type: object, change: spawned, times: 2}]

  - name: a pickup whose lifetime ends while it is away does not come back
    scenario:
      duration: 4 s
      objects: {coin: {kind: pickup, lifetime: 2.5 s, respawn: 1 s, posts: [[0, 0, 0]]}}
      actors: [*me]
    count: [{type: object, change: taken, times: 3}]

  - name: ammunition brings an empty weapon back
    scenario:
      duration: 3 s
      objects: {box: {kind: pickup, ammo: 1, posts: [[0, 0, 0]]}}
      weapons: {w: {<<: *rifle, magazine: 1, reserve: 0, reload: 0.2 s}}
      actors: [*me, *foe]
      timeline: [*fire, {<<: *fire, at: 1 s}, {<<: *fire, at: 2 s}]
    expect: [{type: object, change: taken, at: 0.52}]
    count: [{type: damage, times: 2}]

  - name: a zone is entered and left, and the dead leave it
    scenario:
      duration: 4 s
      objects:
        lane: {kind: zone, size: [2, 2, 3], posts: [[0, 0, 6]]}
        home: {kind: zone, radius: 1, posts: [[20, 0, 0]]}
      weapons: {w: {<<: *rifle, damage: 500}}
      actors: [{<<: *me, velocity: [0, 0, 3]}, *foe]
      timeline: [{<<: *fire, at: 0.1 s}]
    expect:
      - {type: object, object: home, change: entered, actorId: foe, at: 0}
      - {type: died, actorId: foe}
      - {type: object, object: home, change: left, actorId: foe, at: 0.1}
      - {type: object, object: lane, change: entered, actorId: me, at: 1.5}
      - {type: object, object: lane, change: left, actorId: me, at: 2.5}
    count: [{type: object, object: lane, change: entered, times: 1}]

  - name: a script sees who is in a box, and can keep a taken pickup from coming back
    script: |
      function on.object(event)
        if event.change == "taken" then game.remove(event.objectId) end
        if event.change == "entered" then game.publish("inside", #game.inside(event.objectId)) end
      end
    scenario:
      duration: 2 s
      objects:
        hall: {kind: zone, size: [50, 1, 1], posts: [[10, 0, 0]]}
        coin: {kind: pickup, respawn: 0.5 s, posts: [[0, 0, 0]]}
      actors: [*me, *foe, {<<: *foe, name: aside, position: [10, 0, 1]}]
    expect: [{type: value, key: inside, value: 2}]
    count: [{type: object, change: taken, times: 1}]

  - name: a barrier stops shots and locks until it breaks
    scenario:
      duration: 3 s
      objects: {gate: {<<: *gate, health: 15}}
      weapons: {w: *rifle}
      actors: [*me, *foe]
      timeline: [{at: 0.1 s, actor: me, do: lock}, *fire, {<<: *fire, at: 1 s}, {<<: *fire, at: 1.5 s}]
    expect: [{type: lockFailed}, {<<: *broken, at: 1}, {type: damage, victimId: foe, at: 1.5}]
    count: [{type: damage, times: 1}]

  - name: a barrier stops a missile in the tick in which it appears
    script: |
      function on.tick()
        if game.tick == 57 then game.spawn{object = "gate", position = {10, 0, 0}} end
      end
    scenario:
      duration: 3 s
      objects: {gate: {kind: barrier, size: [1, 6, 6]}}
      weapons: {w: {kind: projectile, damage: 500, speed: 20}}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [{type: object, change: spawned, tick: 58}, {type: projectileEnded, cause: wall, tick: 58}]
    never: [{type: damage}, {type: object, change: broken}]

  - name: a rocket breaks a barrier, which shields from that one splash
    scenario:
      duration: 2 s
      objects: {gate: *gate}
      weapons: {w: {kind: projectile, damage: 10, speed: 20, splash: {radius: 15}}}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [*broken]
    never: [{type: damage, verdict: ok}]

  - name: a splash breaks a barrier beside it but not one behind that, nor one twice
    scenario:
      duration: 2 s
      objects:
        struck: {<<: *gate, health: 11}
        beside: {<<: *gate, size: [6, 6, 1], posts: [[6, 0, 3]]}
        behind: {<<: *gate, size: [1, 1, 1], posts: [[12, 0, 0]]}
      weapons: {w: {kind: projectile, damage: 10, speed: 20, splash: {radius: 5, falloff: 0}}}
      actors: [*me]
      timeline: [*fire]
    expect: [{<<: *broken, object: beside}]
    count: [{<<: *broken, times: 1}]

  - name: a swing breaks the barrier in front and not the one behind
    scenario:
      duration: 2 s
      objects: {ahead: {<<: *gate, posts: [[2, 0, 0]]}, behind: {<<: *gate, posts: [[-1.5, 0, 0]]}}
      weapons: {w: {kind: melee, damage: 10, reach: 2, arc: 90}}
      actors: [*me]
      timeline: [*fire]
    expect: [{<<: *broken, object: ahead}]
    count: [{<<: *broken, times: 1}]

  - name: a charge rams a barrier
    scenario:
      duration: 3 s
      objects: {gate: *gate}
      weapons: {w: {kind: charge, damage: 10, speed: 20, maxRange: 30}}
      actors: [*me, *foe]
      timeline: [*fire]
    expect: [*broken]
    never: [{type: damage}]

  - name: healing does nothing to a barrier, and an empty map still has no bottom
    scenario:
      duration: 1 s
      objects: {gate: *gate}
      weapons: {w: {<<: *rifle, damage: -50}}
      actors: [*me, {<<: *foe, position: [0, -99, 0]}]
      timeline: [*fire]
    never: [{type: object, change: broken}, {type: died}]
