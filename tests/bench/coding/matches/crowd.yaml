# Soft locks, which give rows a second version, in a crowd.
match: {fill: 40}
targeting: {default: {soft: always}}
