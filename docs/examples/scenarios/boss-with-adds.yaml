# A boss and two adds that the server runs. The adds are nearer and more central, but `addCap` holds
# their scores down, so the lock goes to the boss. `run --explain` shows the cap at work.
extends: [classes, bestiary]
duration: 4 s

match: {mode: pve, teams: [players, enemies]}

map:
  boxes: [{min: [-30, -1, -30], max: [50, 0, 30]}]

targeting:
  default:
    addCap: {factor: 0.3, exceptWithin: 2}

enemies:
  warlord: {class: warlord, posts: [[28, 0, 7]], keepDistance: 14, strafe: 0.2}
  grunt: {class: grunt, count: 2, posts: [[13, 0, -1], [16, 0, -7]]}

actors:
  - {name: hero, team: players, motion: driven, position: [0, 0.9, 0]}

timeline:
  - {at: 0.2 s, actor: hero, do: lock}
  - {at: 0.4 s, actor: hero, do: attack, weapon: harpoon}
  - {at: 0.9 s, actor: hero, move: [-0.5, 0, 0.8]}
  - {at: 1.5 s, actor: hero, do: attack, weapon: hornet}
