# Settings for lockond, laid over the built-in arena. Every key is optional.
#   lockond --config FILE --check            checks them
#   lockond --config FILE --print-settings   shows every key in force
# The service takes its addresses, ports and secret from the flags in lockond@.service.
version: 1

# A ticket names one server, or a fleet. The instances that read this file share both names.
name: lockon
# fleet: eu-west

arenaCount: 16
arenaSize: 16

match:
  mode: teams
  scoreLimit: 30
  timeLimit: 10 min

spectators:
  delay: 30 s

# record:
#   directory: /var/lib/lockon/replays
#   keepMiB: 10240

# results:
#   url: https://backend.example/lockon/results
