# A settings file states only what differs from the built-in arena and from what it extends.
version: 1
extends: pvp

rules:
  maxRewind: 250 ms

match:
  scoreLimit: 25
  timeLimit: 10 min

targeting:
  default:
    range: {max: 32.5}

weapons:
  hornet:
    damage: 18
  seeker:
    extends: hornet
    speed: 20
    launch: target
    guidance:
      turnRate: 2.5 deg/frame
      straightFor: 12 frames

classes:
  ranger:
    loadout: [seeker, hornet, pulseRifle, sabre]
