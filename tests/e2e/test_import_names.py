"""What objects' names mean to an import, by Lockon's words and by Godot's and Unreal's."""

import pytest

from models import FLOOR, SLIVER, WRITERS, Node, box, import_model, normal, obj

every_format = pytest.mark.parametrize("suffix", WRITERS)
LIGHT = {"extensions": {"KHR_lights_punctual": {"light": 0}}}
REPLACED = "left out for its collision mesh"
ITEM = "pickup"


def crate(x):
    return box((x, 0, 0), (x + 1, 1, 1))


def crates(*names):
    return [Node(name, crate(2 * i)) for i, name in enumerate(names)]


def at(name, z, *children):
    return Node(name, children=list(children), transform={"translation": [0, 0, z]})


def test_ordinary_names_are_read_as_meant_and_all_but_walls_are_listed(tmp_path):
    starts = ["PlayerStart", "info_player_start", "Respawn", "PlayerSpawner", "player_start.001",
              "info_player_deathmatch", "PlayerSpawn_WeaponRoom", "PLAYERSTART"]
    items = ["WeaponSpawn", "spawn_ammo", "Health_Large_Spawner"]
    level = import_model(tmp_path, "gltf", [
        FLOOR, *crates("Manhole_Cover", "SmokeStack", "Hazard_Stripe_Floor", "Pillar"),
        *(at(name, z) for z, name in enumerate(starts + items + ["StartLine", "Player"]))])
    assert [spawn[2] for spawn in level.spawns] == list(range(len(starts)))
    assert level.listed == {
        "Manhole_Cover": "cover", "SmokeStack": "smoke", "Hazard_Stripe_Floor": "hazard",
        **dict.fromkeys(starts, "spawn point"), **dict.fromkeys(items, ITEM),
        "StartLine": "left out, empty", "Player": "left out, empty"}


@every_format
def test_an_items_marker_is_neither_a_wall_nor_a_spawn_point(tmp_path, suffix):
    level = import_model(tmp_path, suffix, crates("AmmoSpawn", "AmmoCrate"))
    assert level.triangles == {"wall": crate(2)} and level.spawns == []


def test_a_group_passes_spawn_to_its_empty_objects_but_not_to_lights_or_items(tmp_path):
    level = import_model(tmp_path, "glb", [
        FLOOR,
        Node("SpawnRoom", children=[
            Node("Bulb", transform=LIGHT), at("Sun", 1, Node("Sun_Orientation", transform=LIGHT)),
            Node("View", transform={"camera": 0}), at("CeilingLight", 2), at("Weapon1", 3),
            Node("Bench", crate(5))]),
        Node("SpawnRoom2", children=[Node("spawn", transform=LIGHT)]),
        Node("WeaponSpawns", children=[at("Spawn.001", 4)]),
        Node("WeaponRoom", children=[at("Spawn", 5)]),
        Node("Spawns", children=[at("a", 6)]),
        at("PlayerStart", 7, Node("Eye", transform={"camera": 0}))])
    assert [spawn[2] for spawn in level.spawns] == [5, 6, 7]
    assert level.triangles == {"wall": FLOOR.triangles + crate(5)}


@every_format
def test_godots_suffixes(tmp_path, suffix):
    left_out = {"Guide-noimp": "left out, ignored", "Note_NOIMP.001": "left out, ignored",
                "Walk-navmesh": "left out, a navigation mesh", "Stairs": REPLACED,
                "Big$occonly x": "left out, an occluder", "Urn.001": REPLACED}
    walls = ["Stairs-colonly", "Urn-convcolonly.001", "Urn", "Fence-colonly", "Deck-col",
             "Rock-convcol", "Cliff-occ", "Walk-navmesh-sign"]
    level = import_model(tmp_path, suffix, crates(*walls, *left_out))
    assert level.listed == left_out and "hull" not in level.warnings
    assert level.triangles == {"wall": [t for i in range(len(walls)) for t in crate(2 * i)]}


def test_noimp_takes_the_children_along_and_navmesh_does_not(tmp_path):
    level = import_model(tmp_path, "glb", [
        Node("Props-noimp", children=[Node("Vase", crate(0))]),
        Node("Walk-navmesh", crate(2), [Node("Post", crate(4))])])
    assert level.triangles == {"wall": crate(4)}
    assert set(level.listed) == {"Props-noimp", "Vase", "Walk-navmesh"}


@every_format
def test_unreals_hulls_take_the_place_of_their_mesh(tmp_path, suffix):
    walls = ["UCX_Arch_00", "UCX_Arch_01", "UBX_Tree_01", "Tree", "USP_Ball_00.001", "Ball",
             "UCP_Post", "UCX_Nothing", "Rock_LOD0", "Shed_LOD1"]
    replaced = ["Arch", "Tree_01", "Ball.001", "Post_LOD0"]
    level = import_model(tmp_path, suffix, crates(*walls, *replaced, "Post_LOD1", "Rock_LOD2"))
    assert level.listed == {
        **dict.fromkeys(replaced, REPLACED),
        **dict.fromkeys(["Post_LOD1", "Rock_LOD2"], "left out, a lower level of detail")}
    assert level.triangles == {"wall": [t for i in range(len(walls)) for t in crate(2 * i)]}
    assert level.warnings.count("the hull") == 1 and "UCX_Nothing" in level.warnings


def test_a_hull_takes_the_kind_of_its_mesh(tmp_path):
    level = import_model(tmp_path, "glb", [Node("Cover", children=[Node("Cart", crate(0))]),
                                           Node("UCX_Cart", crate(2))])
    assert level.triangles == {"cover": crate(2)}


def test_a_hull_never_takes_away_another_mesh_of_the_same_name(tmp_path):
    level = import_model(tmp_path, "glb", [
        Node("Left", children=[Node("Cart", crate(0)), Node("UCX_Cart", crate(2))]),
        Node("Right", children=[Node("Cart", crate(4))]),
        Node("Cart", crate(6), [Node("UCX_Cart", crate(8))]),
        Node("Post", crate(10)), Node("Post-colonly"), Node("UCX_Post-noimp", SLIVER)])
    assert level.triangles == {"wall": crate(2) + crate(4) + crate(8) + crate(10)}


def test_the_groups_of_an_obj_object_go_with_it(tmp_path):
    text = obj([*crates("top", "legs", "UCX_Desk_Mesh"), FLOOR])
    text = text.replace(b"o top", b"o Desk\ng top").replace(b"o legs", b"g legs")
    level = import_model(tmp_path, "obj", text.replace(b"o UCX", b"o UCX_Desk\ng UCX"))
    assert level.listed == {"Desk/top": REPLACED, "Desk/legs": REPLACED}
    assert level.triangles == {"wall": crate(4) + FLOOR.triangles} and "hull" not in level.warnings


def test_a_volume_is_turned_outwards_only_if_it_is_closed(tmp_path):
    dent = [t[::-1] for t in crate(0)[:6]]
    level = import_model(tmp_path, "obj", [Node("smoke", [t[::-1] for t in crate(0)]),
                                           Node("hazard", dent)])
    assert [normal(t) for t in level.triangles["smoke"]] == [normal(t) for t in crate(0)]
    assert level.triangles["hazard"] == dent


@every_format
def test_names_stay_text_in_the_terminal(tmp_path, suffix):
    name = "\x1b[2J\u202e%s"
    level = import_model(tmp_path, suffix, crates(f"smoke{name}", f"UCX_{name}"))
    cause = import_model(tmp_path, suffix, [Node(name, crate(9000))], code=2)
    for text in (level.report, level.warnings, cause):
        assert r"\x1b[2J\u202e%s" in text and "\x1b" not in text
