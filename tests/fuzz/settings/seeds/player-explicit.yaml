#playclass: |
  a
? mute
: &a on
...
