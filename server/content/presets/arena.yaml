# The built-in arena, which every settings file is laid over.
extends: [weapons, classes]

map: {builtIn: ifEmpty}
