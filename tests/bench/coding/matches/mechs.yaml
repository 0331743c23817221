# Salvos, flight and countermeasures.
extends: mechs
