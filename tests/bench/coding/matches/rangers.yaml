# The built-in arena, with the one class that load bots play by default.
classes: {duelist: null, medic: null, mech: null}
