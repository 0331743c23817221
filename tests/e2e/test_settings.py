"""Settings files as the programs read them, their schema and their reference page."""

import json
import re

import jsonschema
import pytest
import yaml

from harness import ROOT, json_lines, run

PRESETS = sorted((ROOT / "server" / "content" / "presets").glob("*.yaml"))
SCENARIOS = sorted((ROOT / "docs" / "examples" / "scenarios").glob("*.yaml"))
EXAMPLE = ROOT / "docs" / "examples" / "settings" / "arena.yaml"
SETTINGS = [*PRESETS, EXAMPLE, *sorted((ROOT / "docs" / "examples" / "studies").glob("*.yaml"))]


def in_force(*arguments):
    return run("lockon-lab", "settings", *arguments).stdout


def validator(kind):
    schema = json.loads(in_force("--schema", kind))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_reference_page_matches_the_keys():
    page = (ROOT / "docs" / "reference.md").read_text()
    assert page == in_force("--reference"), "run tests/update-reference"


def test_the_schema_accepts_the_presets_the_examples_and_what_is_printed():
    settings, scenario = validator("settings"), validator("scenario")
    for path in SETTINGS:
        settings.validate(yaml.safe_load(path.read_text()))
    settings.validate(yaml.safe_load(in_force("boss")))
    for path in SCENARIOS:
        scenario.validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize("text", [
    "weapons: {hornet: {damge: 1}}", "weapons: {hornet: {cooldown: 1}}", "tickRate: 500",
    "weapons: {hornet: {guidance: {law: magic}}}", "map: {boxes: [{min: [0, 0, 0]}]}"])
def test_the_schema_and_the_reader_both_refuse(text, tmp_path):
    assert not validator("settings").is_valid(yaml.safe_load(text))
    (tmp_path / "my.yaml").write_text(text)
    assert "my.yaml:1: " in run("lockon-lab", "settings", tmp_path / "my.yaml", code=2).stderr


@pytest.mark.parametrize("path", SETTINGS, ids=lambda path: path.stem)
def test_the_daemon_accepts_what_is_shipped(path):
    assert ": ok" in run("lockond", "--config", path, "--check").stdout


def test_the_version_1_example_keeps_its_meaning():
    printed = yaml.safe_load(in_force(EXAMPLE))
    assert printed["rules"]["maxRewind"] == "250 ms"
    assert printed["match"]["timeLimit"] == "600 s"
    assert printed["targeting"]["default"]["range"]["max"] == 32.5
    assert printed["targeting"]["default"]["cone"]["horizontal"] == 30
    assert printed["weapons"]["seeker"]["damage"] == 18
    assert printed["weapons"]["seeker"]["guidance"]["turnRate"] == "2.5 deg/frame"


def leaves(value, path=()):
    if isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, key))
    else:
        yield path, value


def test_every_key_of_version_1_keeps_its_name_and_value():
    path = ROOT / "tests" / "e2e" / "fixtures" / "settings-v1.yaml"
    stated = set(leaves(yaml.safe_load(path.read_text())))
    assert len(stated) > 250 and stated <= set(leaves(yaml.safe_load(in_force(path))))


def test_what_is_printed_is_a_file_that_means_the_same(tmp_path):
    printed = run("lockond", "--config", EXAMPLE, "--print-settings").stdout
    (tmp_path / "printed.yaml").write_text(printed)
    assert in_force(tmp_path / "printed.yaml") == printed


def test_a_preset_is_found_in_any_case_and_beside_a_directory_of_its_name(tmp_path):
    (tmp_path / "weapons").mkdir()
    assert run("lockon-lab", "settings", "weapons", cwd=tmp_path).stdout == in_force("WEAPONS")
    assert in_force("--preset", "PvP") == in_force("--preset", "pvp")
    assert "hornet" not in in_force("--set", "extends=None")


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "json": lambda text: json.dumps(yaml.safe_load(text), indent="\t").encode(),
    "quoted": lambda text: re.sub(r"(?m): ([\d.]+)$", r': "\1"', text).encode(),
    "units": lambda text: text.replace(" ms", "MS").replace(" deg/", "°/").encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(way, tmp_path):
    (tmp_path / "saved").write_bytes(SAVED_AS[way](EXAMPLE.read_text()))
    assert in_force(tmp_path / "saved") == in_force(EXAMPLE)
    (tmp_path / "saved").write_bytes(SAVED_AS[way](SCENARIOS[0].read_text()))
    assert (run("lockon-lab", "run", tmp_path / "saved").stdout
            == run("lockon-lab", "run", SCENARIOS[0]).stdout)


def test_a_file_extends_another_beside_it_and_errors_name_that_one(tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "my.yaml").write_text("extends: shared/base.yaml\n")
    (tmp_path / "shared" / "base.yaml").write_text("extends: rates.yaml\n")
    rates = tmp_path / "shared" / "rates.yaml"
    rates.write_text("tickRate: 30\n")
    assert "\ntickRate: 30\n" in in_force(tmp_path / "my.yaml")
    for text, cause in [("\ntickRate: 3\n", "rates.yaml:2: tickRate: "),
                        ("extends: ../my.yaml\n", "goes round in a circle"),
                        ("extends: gone.yaml\n", "rates.yaml:1: extends: cannot read")]:
        rates.write_text(text)
        done = run("lockond", "--config", tmp_path / "my.yaml", "--check", code=2)
        assert cause in done.stderr and not done.stdout


def test_what_is_no_settings_file_is_refused_with_the_cause(tmp_path):
    (tmp_path / "big.yaml").write_text("#" * (4 << 20) + "\n")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    for name, cause in [("big.yaml", "limit of 4 MiB"), ("picture.png", "not UTF-8"),
                        ("gone.yaml", "No such file"), (".", "Is a directory")]:
        assert cause in run("lockon-lab", "settings", tmp_path / name, code=2).stderr


CAST = "duration: 1 s\nweapons: {w: {kind: melee}}\nactors:\n  - {name: ana}\n"


@pytest.mark.parametrize("text, error", [
    ("", "my.yaml:1: duration: missing"),
    ("duration: 3", "my.yaml:1: duration: \"3\" has no unit"),
    (CAST + "  - {name: ana}", "my.yaml:5: actors[1].name: \"ana\" is also the name"),
    (CAST + "  - {name: bo, aim: [0, 0, 0]}", "my.yaml:5: actors[1].aim: needs a direction"),
    (CAST + "  - {name: bo, position: [.nan, 0, 0]}", "my.yaml:5: actors[1].position: \".nan\""),
    (CAST + "  - {name: bo, flags: [stealth]}", "did you mean \"stealthed\"?"),
    (CAST + "timeline:\n  - {at: 0 s, actor: anna, do: lock}", "my.yaml:6: timeline[0].actor: "),
    (CAST + "timeline:\n  - {at: 0 s, actor: ana, do: shoot}", "my.yaml:6: timeline[0].do: "),
    (CAST + "timeline:\n  - {at: 0 s, actor: ana, do: attack, weapon: hornet}", "nothing in weap"),
    (CAST + "timeline:\n  - {at: 0 s, actor: ana, do: lock, claim: {}}", "only with `do: attack`"),
    (CAST + "timeline:\n  - {at: 0 s, actor: ana}", "my.yaml:6: timeline[0]: does nothing"),
    (CAST.replace("w: {kind: melee}", "") + "timeline:\n  - {at: 0 s, actor: ana, do: attack}",
     "my.yaml:6: timeline[0].do: there is no weapon"),
])
def test_a_mistake_in_a_scenario_gives_its_place_and_no_output(text, error, tmp_path):
    (tmp_path / "my.yaml").write_text(text)
    done = run("lockon-lab", "run", tmp_path / "my.yaml", "--json", code=2)
    assert error in done.stderr and not done.stdout


def blocks(page):
    return re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("text", blocks("settings.md") + blocks("lab.md"))
def test_each_example_in_the_manual_is_read(text, tmp_path):
    (tmp_path / "my.yaml").write_text(text)
    if "duration" in yaml.safe_load(text):
        assert json_lines(run("lockon-lab", "run", tmp_path / "my.yaml", "--json").stdout)
    else:
        assert in_force(tmp_path / "my.yaml")
