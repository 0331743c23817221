duration: 0.5 s
tickRate: 30
map: {boxes: [{min: [-9, -1, -9], max: [9, 0, 9]}], triangles: [{a: [1, 0, 2], b: [2, 3, 2], c: [3, 0, 2], kind: smoke}]}
x-shot: &shot {kind: projectile, damage: 60, speed: 30, count: 2, clash: {priority: 1}}
weapons:
  w: {<<: *shot, guidance: {law: pn, turnRate: 8°/frame, tracking: snapshot}}
  v: {extends: w, kind: lunge, startup: 2f}
classes: {c: {weakPoints: {head: {offset: [0, 1, 0]}}}}
enemies: {e: {class: c, posts: [[3, 0, 3]]}}
actors:
  - {name: a, team: red, motion: driven, position: [0, 1, 0]}
  - {name: b, position: [5, 1, 0], velocity: [0, 0, 1], flags: [airborne], body: {radius: 1}}
timeline:
  - {at: 0 s, actor: a, do: lock, hold: [attack], move: [0, 0, 1]}
  - {at: 50ms, actor: a, do: attack, weapon: w, claim: {lockTargetId: b, switchSeq: 1, age: 1 frame}}
  - {at: 0.1 s, actor: b, do: attack, weapon: v, set: {position: [4, 1, 0]}}
  - {at: 0.4 s, actor: b, do: leave}
