# Harbor Ruins before its refactor. The 110 degree cone is published. The rest is assumed from what
# the refactor added: a soft lock alone, blind to threat, that any better score takes at once.
extends: harbor-ruins

targeting:
  default:
    range: {max: 20}
    cone: {horizontal: 110}
    soft: always
    hardLock: false
    weights: {threat: 0}
    switchMargin: 0
    switchDwell: 0 s
    occlusionGrace: unlimited
