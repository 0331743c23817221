# Scripts in a scenario.
parts:
  - &me {name: me, team: red, position: [0, 0, 0], aim: [1, 0, 0], body: &ball {radius: 0.5, height: 1, eye: 0}}
  - &foe {name: foe, team: blue, position: [20, 0, 0], aim: [-1, 0, 0], body: *ball}
  - &fire {at: 0.5 s, actor: me, do: attack, weapon: w}
  - &rifle {kind: hitscan, damage: 10}
  - &patient {time: 1 s}

cases:
  - name: a script's harm credits its source
    script: |
      function on.damage(hit)
        if hit.weapon then game.hurt{actorId = hit.actorId, amount = 500, sourceId = hit.victimId} end
      end
    scenario: {duration: 1 s, scriptLimits: *patient, weapons: {w: *rifle}, actors: [*me, *foe], timeline: [*fire]}
    expect: [{type: damage, victimId: foe}, {type: damage, victimId: me, amount: 500}, {type: died, actorId: me, killerId: foe}]

  - name: points each second win the round, and a value is sent once
    script: |
      function on.tick()
        if game.tick % game.tickRate ~= 0 then return end
        game.score{team = "red", points = game.settings.points}
        game.publish("holder", "red")
      end
    scenario:
      duration: 5 s
      match: {scoreLimit: 15}
      scriptSettings: {points: 5}
      scriptLimits: *patient
      actors: [*me, *foe]
    expect: [{type: value, key: holder, value: red, at: 0.02}, {type: match, end: scoreLimit, winnerTeam: red, at: 2.02}]
    count: [{type: value, times: 1}]
