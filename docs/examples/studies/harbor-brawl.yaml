# Each change of the Harbor Brawl refactor, applied alone to the original super.
extends: harbor-brawl

weapons:
  onlyStraight: {extends: orbsBefore, guidance: {straightFor: 18 frames}}
  onlyTurnCap: {extends: orbsBefore, guidance: {turnRate: 8 deg/frame}}
  onlySlowdown: {extends: orbsBefore, guidance: {slowdown: {by: 0.12, for: 1 s}}}
  onlySnapshot: {extends: orbsBefore, guidance: {tracking: snapshot, snapshotAt: 10 frames}}
  onlyAirborne: {extends: orbsBefore, guidance: {airborneAfter: 30 frames}}
  onlyCounter: {extends: orbsBefore, counterHit: {from: 4 frames, for: 2 frames}}
