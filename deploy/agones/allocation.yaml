# What a matchmaker creates for each match. The annotation is a `book` request (docs/control.md).
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: lockon
  metadata:
    annotations:
      lockon/booking: |
        {"matchId": "m-1042", "mode": "teams", "noShowSeconds": 60,
         "roster": [{"player": "u1", "team": "red"}, {"player": "u2", "team": "blue"}]}
