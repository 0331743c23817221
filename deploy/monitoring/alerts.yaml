# Prometheus alert rules for lockond. The first needs the scrape job to be named "lockon".
groups:
  - name: lockon
    rules:
      - alert: LockonDown
        expr: up{job="lockon"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer on its metrics port."

      - alert: LockonStalled
        expr: lockon_healthy == 0
        for: 15s
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is up, but its ticks have stopped."

      - alert: LockonTicksLate
        expr: rate(lockon_ticks_late_total[5m]) / rate(lockon_ticks_total[5m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} finishes over 1% of its ticks late. Give it a core of its own, or fewer arenas."

      - alert: LockonInputsMissing
        expr: >
          rate(lockon_inputs_total{state="missing"}[5m])
          / ignoring (state) sum without (state) (rate(lockon_inputs_total[5m])) > 0.1
          and ignoring (state) lockon_players >= 8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 10% of inputs reach {{ $labels.instance }} late or never. Check its network."

      - alert: LockonNearlyFull
        expr: >
          sum by (job) (lockon_seats_used) / sum by (job) (lockon_seats) > 0.9
          or sum by (job) (lockon_connections) / sum by (job) (lockon_max_connections) > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Over 90% of the seats or connections of {{ $labels.job }} are in use."

      - alert: LockonClaimsRefused
        expr: >
          sum without (verdict) (rate(lockon_attacks_total{verdict=~"futureTick|wrongTarget|wrongSeq"}[10m]))
          > 0.1 * sum without (verdict) (rate(lockon_attacks_total[10m])) + 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} finds over 10% of lock claims false. `lockon ctl status` shows whose."

      - alert: LockonTicketsRefused
        expr: sum without (result) (rate(lockon_tickets_total{result=~"unknownSecret|expired|wrongAudience|badClaims"}[5m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing tickets. Check its secrets, its name and its clock."

      - alert: LockonResultsStuck
        expr: min_over_time(lockon_results_pending[10m]) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Match results wait on {{ $labels.instance }}: the disk or the backend refuses them."

      - alert: LockonSpoolFull
        expr: lockon_spool_full == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses bookings until its results have been written, delivered or collected."

      - alert: LockonStateDiskFailing
        expr: lockon_state_disk_failing == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write to its state directory. Check the disk."

      - alert: LockonResultsRolledOver
        expr: increase(lockon_results_rolled_over_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is deleting results of walk-in matches that nobody has collected."

      # The count is set once, at the start, so it shows no increase.
      - alert: LockonMatchesInterrupted
        expr: lockon_results_recovered_total > 0 and time() - process_start_time_seconds < 900
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} was restarted with matches left open. See its log."

      - alert: LockonResultsLost
        expr: increase(lockon_results_lost_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has lost a match result."

      - alert: LockonReplaysFailing
        expr: increase(lockon_replay_failures_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A recording on {{ $labels.instance }} stopped early. Check the disk."

      - alert: LockonReloadFailed
        expr: lockon_last_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} refused the settings on disk, and may not start with them."

      - alert: LockonFeedBufferFull
        expr: increase(lockon_feed_skipped_ticks_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The delayed feed of {{ $labels.instance }} has gaps. Raise spectators.bufferMiB."

      - alert: LockonAgonesFailing
        expr: rate(lockon_agones_failures_total[2m]) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The sidecar of {{ $labels.instance }} refuses calls."
