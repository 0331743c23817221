effects:
  chill: {duration: 2 s, speedScale: 0.4, shield: 5, damage: {amount: 1, interval: 0.5 s}}
objects:
  flare: {kind: decoy, radius: 12, chance: 0.6, speed: 4}
  pane: {kind: barrier, size: [2, 3, 2], health: 20}
  pack: {kind: pickup, health: 30, effect: chill, posts: [[0, 1, 0]]}
weapons: {pop: {kind: ability, onUse: {spawn: flare, effect: chill}}}
scriptSettings: {laps: 3, names: [a, {b: true}]}
