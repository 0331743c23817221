extends: mechs
match: {mode: duel, teams: [x, y]}
