# A boss with adds. Everybody has one life, and the last side alive wins.
extends: [classes, bestiary]

match: {mode: pve, teams: [players, enemies], elimination: true, warmup: 10 s}

targeting:
  default:
    addCap: {factor: 0.3, exceptWithin: 2}

# They notice a player anywhere on any map.
enemies:
  warlord:
    class: warlord
    keepDistance: 4
    strafe: 0.1
    turnRate: 120 deg/s
    attackPause: 1.2 s
    noticeRange: 4000
  grunt: {class: grunt, count: 4, noticeRange: 4000}
  caster: {class: caster, keepDistance: 18, strafe: 0.6, noticeRange: 4000}
