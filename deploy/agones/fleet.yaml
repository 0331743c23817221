# One booked match a pod. docs/agones.md says how to use it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: lockon
data:
  lockond.yaml: |
    fleet: lockon # tickets name the audience fleet:lockon, and their match
    bookedOnly: true
    arenaSize: 16
    match: {scoreLimit: 30, timeLimit: 10 min}
    game: {bind: 0.0.0.0}
    metrics: {bind: 0.0.0.0}
    log: {format: json}
    agones: {idleTimeout: 10 s}
    # A pod's disk goes with it, so set this, or results reach only the log.
    # results: {url: https://backend.example/lockon/results}
---
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: lockon
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          protocol: UDP
          containerPort: 7777
      health:
        initialDelaySeconds: 10
        periodSeconds: 5
        failureThreshold: 3
      counters: # Agones refuses these two lines without its CountsAndLists feature
        players: {count: 0, capacity: 16}
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7781"
        spec:
          securityContext:
            fsGroup: 10001
          containers:
            - name: lockond
              image: registry.example/lockon:0.2.0 # built from deploy/container/Containerfile
              args:
                - --config
                - /etc/lockon/lockond.yaml
                - --secret-file
                - /run/secrets/lockon/secret
                - --control
                - /var/lib/lockon/control
              resources:
                requests: {cpu: 100m, memory: 32Mi}
                limits: {memory: 128Mi} # and none on the CPU, since throttling makes ticks late
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: settings, mountPath: /etc/lockon, readOnly: true}
                - {name: secret, mountPath: /run/secrets/lockon, readOnly: true}
                - {name: state, mountPath: /var/lib/lockon}
          volumes:
            - name: settings
              configMap: {name: lockon}
            - name: secret
              secret: {secretName: lockon, defaultMode: 0440}
            - name: state
              emptyDir: {}
