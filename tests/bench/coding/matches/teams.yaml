# Every built-in class in two teams, with narrow locks.
extends: pvp
