"""The combat presets, played by bots against the real daemon."""

import json
import signal

from harness import json_lines, run, wait_for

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


def test_bots_fire_salvos_and_answer_them_and_forge_in_vain(lockond, spawn, tmp_path):
    daemon = lockond("--set", "extends=mechs", "--set", "match.scoreLimit=none",
                     "--record", tmp_path)
    spectator = spawn("lockon", "spectate", daemon.address, "--json", "--duration", f"{LONGEST_S}s")
    swarms = [spawn("lockon", "bots", daemon.address, "--players", 4, "--cheaters", 1, "--json",
                    "--class", name, "--name", name, "--latency", "60ms")
              for name in ("striker", "bulwark", "wraith")]

    def unused():
        lines = spectator.stdout.splitlines(keepends=True)
        attacks = json_lines("".join(line for line in lines if '"type":"attack"' in line))
        return ({"salvoRack", "flares", "smokeGrenade", "cloak", "shield", "jammer"} -
                {attack["weapon"] for attack in attacks if attack["verdict"] == "ok"})
    wait_for(lambda: not unused(), lambda: f"a use of {unused()}", LONGEST_S)
    for swarm in swarms:
        swarm.signal(signal.SIGINT)
    for swarm in swarms:
        swarm.wait(code=None)  # a busy machine may make the run invalid
        report = json.loads(swarm.stdout)
        assert "noLock" not in report["honestAttacks"]["refused"]
        assert report["forgedAttacks"]["accepted"] == 0

    daemon.signal(signal.SIGTERM)
    daemon.wait()
    summary = run("lockon-lab", "replay", "summary", next(tmp_path.rglob("*.replay")), "--json")
    flares = json.loads(summary.stdout)["weapons"]["flares"]
    assert flares["accepted"] > 0 and flares["shots"] == 0
