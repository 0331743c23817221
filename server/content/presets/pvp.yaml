# Players against players. Locks take aim and time to get, are easy to shake off, and work the same
# on every device.
extends: classes

rules: {deviceProfilesInPvp: false}

match: {mode: teams, spawnProtection: 2 s}

targeting:
  default: &narrow
    range: {max: 30}
    cone: {horizontal: 30, vertical: 24}
    holdCone: {horizontal: 110, vertical: 90}
    lockTime: 250 ms
    occlusionGrace: 0.25 s
    smokeGrace: 0 s
    assist: {turnRate: 180 deg/s, attackYaw: 15, softBias: 0.25, softBiasMax: 2}
  closeQuarters:
    <<: *narrow
    range: {max: 10}
    cone: {horizontal: 60, vertical: 50}
