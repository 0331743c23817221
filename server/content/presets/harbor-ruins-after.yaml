# Harbor Ruins after its refactor. The range and the dwell are assumed; the rest is published.
extends: harbor-ruins

targeting:
  default:
    range: {max: 20}
    cone: {horizontal: 75}
    soft: whileAttacking
    hardLock: true
    weights: {threat: 1}
    addCap: {factor: 0.3, exceptWithin: 2}
    switchMargin: 0.15
    switchDwell: 200 ms
    occlusionGrace: 0.6 s
  heavy:
    extends: default
    byState: {windUp: heavyWindUp}
  heavyWindUp:
    extends: default
    cone: {horizontal: 115} # "widened to 40 degrees" is read as 40 more

weapons:
  ruinsHeavy: {targeting: heavy}
