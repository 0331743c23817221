# The refactored Harbor Brawl super. The orbs fly straight, then home on the point where the target
# stood on frame 10, which a jump has left by then.
extends: harbor-brawl
duration: 1.6 s

map:
  boxes: [{min: [-20, -1, -20], max: [20, 0, 20]}]

actors:
  - {name: mage, team: red, motion: driven, position: [0, 0.9, 0]}
  - {name: rival, team: blue, motion: driven, position: [4.5, 0.9, 0], aim: [-1, 0, 0]}

timeline:
  - {at: 0 s, actor: mage, do: lock}
  - {at: 0 s, actor: mage, do: attack, weapon: orbsAfter}
  - {at: 0 s, actor: rival, move: [0, 0, 1]}
  - {at: 20 frames, actor: rival, do: jump, move: [-0.7, 0, 0.7]}
  - {at: 1.1 s, actor: rival, move: [0, 0, 0]}
