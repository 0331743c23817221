"""The combat presets, played by bots against the real daemon."""

from harness import json_lines, wait_for

LONGEST_S = 90


def wait_for_hits(lockond, spawn, settings, weapons, *bot_flags):
    """Plays until each of the weapons has done damage."""
    daemon = lockond(settings=settings)
    spectator = spawn("lockon", "spectate", daemon.address, "--json", "--duration", f"{LONGEST_S}s")
    spawn("lockon", "bots", daemon.address, "--players", 8, "--duration", f"{LONGEST_S}s",
          *bot_flags)

    def unused():
        lines = spectator.stdout.splitlines(keepends=True)
        hits = json_lines("".join(line for line in lines if '"damage"' in line))
        return weapons - {hit["weapon"] for hit in hits if hit.get("amount", 0) > 0}
    wait_for(lambda: not unused(), lambda: f"a hit by {unused()}", LONGEST_S)


def test_players_and_a_boss_hurt_each_other(lockond, spawn):
    wait_for_hits(lockond, spawn, "extends: boss\nmatch: {warmup: 0 s}",
                  {"hornet", "warlordBarrage"})


def test_a_chosen_mech_swaps_weapons_when_its_rack_is_empty(lockond, spawn):
    wait_for_hits(lockond, spawn, "extends: pvp\nweapons: {swarmRack: {reserve: 0}}",
                  {"swarmRack", "leadCannon"}, "--class", "mech")
