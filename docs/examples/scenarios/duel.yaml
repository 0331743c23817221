# Two rangers trade missiles. ana's first hornet is too tight for bo's strafe. bo answers, and ana
# parries it back, but a pillar takes it. Behind the pillar both locks break, and ana's stale claim
# is refused.
extends: classes
duration: 6 s

map:
  boxes:
    - {min: [-30, -1, -30], max: [50, 0, 30]}
    - {min: [14, 0, 9], max: [17, 4, 14]} # the pillar

actors:
  - {name: ana, team: red, motion: driven, position: [0, 0.9, 0], aim: [1, 0, -0.5]}
  - {name: bo, team: blue, motion: driven, position: [20, 0.9, -4], aim: [-1, 0, 0.2]}

timeline:
  - {at: 0 s, actor: ana, do: lock}
  - {at: 0 s, actor: bo, do: lock}
  - {at: 0.2 s, actor: bo, move: [0, 0, 1]}
  - {at: 0.3 s, actor: ana, do: attack, weapon: hornet}
  - {at: 1.5 s, actor: bo, do: attack, weapon: hornet}
  - {at: 2.1 s, actor: ana, do: parry}
  - {at: 3.3 s, actor: bo, move: [0, 0, 0]}
  - {at: 5 s, actor: ana, do: attack, claim: {lockTargetId: bo, switchSeq: 1}}
