# The classes of the built-in arena. The first is the default.
extends: weapons

classes:
  ranger:
    loadout: [hornet, pulseRifle, harpoon, fragGrenade, sabre]
    parry: {cooldown: 30 frames, stun: 20 frames}
    movement:
      dodge: {cooldown: 20 frames}

  duelist:
    extends: ranger
    health: 90
    loadout: [sabre, pounce, blinkStrike, hornet]
    parry: {cooldown: 20 frames}
    movement: {speed: 7.5, attackSpeedFactor: 0.5}

  medic:
    extends: ranger
    health: 90
    threat: 0.1
    loadout: [hornet, mendingDart, lockBeam]

  # Hold boost to dash, and jump in the air to fly. Both drain one tank.
  mech:
    extends: ranger
    health: 180
    body: {radius: 0.8, height: 3, eye: 1.1}
    loadout: [swarmRack, leadCannon, cometRam, hornet]
    parry: {duration: 0 s}
    movement:
      speed: 5
      acceleration: 45
      stepHeight: 0.6
      jump: {height: 2, airJumps: 0, superHeight: 0}
      boost: {speed: 16, cost: 35}
      flight: {mode: fly, speed: 9, cost: 20}
    weakPoints:
      reactor: {offset: [-0.7, 0.5, 0], radius: 0.35, damageScale: 2, health: 80}
