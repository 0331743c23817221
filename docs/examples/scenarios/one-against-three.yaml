# One ranger faces three. The lock takes the best score, cycles to the right, and breaks when its
# target cloaks. A missile in flight keeps the target that it was launched at. `run --explain`
# shows each choice.
extends: classes
duration: 5 s

map:
  boxes: [{min: [-30, -1, -30], max: [50, 0, 30]}]

actors:
  - {name: hero, team: red, position: [0, 0.9, 0]}
  - {name: sniper, team: blue, position: [26, 0.9, -9], aim: [-1, 0, 0.35], threat: 0.4}
  - {name: runner, team: blue, position: [16, 0.9, -3], velocity: [0, 0, 2], health: 15}
  - {name: ghost, team: blue, position: [20, 0.9, 11], velocity: [-2, 0, -1]}

timeline:
  - {at: 0 s, actor: hero, do: lock}
  - {at: 0.2 s, actor: hero, do: attack, weapon: hornet}
  - {at: 0.5 s, actor: hero, do: cycleRight}
  - {at: 0.9 s, actor: hero, do: attack}
  - {at: 1.1 s, actor: hero, do: cycleRight}
  - {at: 2 s, actor: hero, do: attack}
  - {at: 2.1 s, actor: ghost, set: {flags: [stealthed], velocity: [-2, 0, -4]}}
  - {at: 2.6 s, actor: sniper, do: lock}
  - {at: 2.8 s, actor: sniper, do: attack, weapon: leadCannon}
  - {at: 3.2 s, actor: hero, do: lock}
  - {at: 3.4 s, actor: hero, do: attack}
