# Exported from Godot, which replaces this file while it is unedited. b4717c1fcd5c1cef
map:
  file: "arena.map"
objects:
  "uplink":
    kind: zone
    radius: 6
    posts:
      - [0, 1.9, 0]
  "repair":
    kind: pickup
    radius: 1.6
    health: 70
    respawn: 20 s
    posts:
      - [0, 5, -25]
      - [0, 5, 25]
