import bpy
import numpy as np
import pytest
from scenery import add_box, lowest
from stage import add_floor, add_mannequin, apart, key, record, send_ahead, set_up, soles, walker
from tooling import extension

pytestmark = pytest.mark.usefixtures("blender")


def stands_at(obj, height):
    return lowest(obj) == pytest.approx(height, abs=0.001)


def test_with_no_mesh_it_walks_at_the_height_of_its_own_soles():
    obj = add_mannequin()
    obj.location.z = 7
    assert stands_at(set_up(send_ahead(obj)), 7)


@pytest.mark.parametrize("height", [-1.5, -0.2, 0.3, 0.9])
def test_the_floor_decides_the_height(height):
    add_floor(height)
    assert stands_at(walker(), height)


def test_a_roof_is_not_ground():
    add_floor(0.05)
    add_floor(1.0)
    assert stands_at(walker(), 0.05)


def test_a_flat_path_under_a_ramp_climbs_it():
    add_floor().rotation_euler.x = -0.2
    obj = walker()
    left, right = soles(obj, range(1, 200, 3))
    gaps = [(sole[..., 2] + np.tan(0.2) * sole[..., 1]).min(1) for sole in (left, right)]
    assert np.minimum(*gaps) == pytest.approx(0, abs=0.002)
    assert left[-1, :, 2].min() > 1.5


def test_modifiers_count():
    add_floor().modifiers.new("Thick", "SOLIDIFY").thickness = -0.1
    assert stands_at(walker(), 0.1)


def test_instances_count():
    floor = add_floor(0.1)
    tiles = bpy.data.collections.new("Tiles")
    floor.users_collection[0].objects.unlink(floor)
    tiles.objects.link(floor)
    bpy.ops.object.collection_instance_add(collection="Tiles", location=(0, 0, 0.1))
    assert stands_at(walker(), 0.2)


@pytest.mark.parametrize(
    "hide", [lambda obj: obj.hide_set(True), lambda obj: setattr(obj, "hide_viewport", True)]
)
def test_a_floor_hidden_in_the_viewport_is_still_ground(hide):
    floor = add_floor(0.1)
    hide(floor)
    obj = walker()
    assert stands_at(obj, 0.1)
    floor.location.z = 0.2
    assert stands_at(obj, 0.2)


def test_what_does_not_render_is_not_ground():
    floor = add_floor(0.1)
    obj = walker()
    floor.hide_render = True
    assert stands_at(obj, 0)


def test_other_characters_are_not_ground():
    other = add_mannequin()
    other.location, other.rotation_euler.x = (0, -1, 0.1), 1.57
    assert stands_at(walker(), 0)


def test_max_step_decides_what_is_climbed():
    add_floor()
    add_floor(0.25, size=6).location.y = -4
    obj = walker()
    assert lowest(obj, [80]) == pytest.approx(0.25, abs=0.002)
    obj.footfall.ground.max_step = 0.2
    assert lowest(obj, [80]) == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize(
    ("bottom", "top"), [(0.7, 0.75), (0.1, 0.5), (0.12, 0.9)], ids=["table", "seat", "sofa"]
)
def test_furniture_is_never_climbed(bottom, top):
    add_floor()
    add_box(-1, -2.5, bottom, (2, 1.5, top - bottom))
    assert stands_at(walker(), 0)


def test_a_rug_with_flipped_normals_is_stood_on():
    add_floor()
    add_floor(0.02, size=10).data.flip_normals()
    assert stands_at(walker(), 0.02)


def test_open_risers_are_climbed_and_not_from_behind():
    add_floor()
    for step in range(1, 15):
        add_box(-1, -1 - 0.3 * step, 0.17 * step - 0.04, (2, 0.32, 0.04))
    climber = set_up(send_ahead(add_mannequin(), 0.7))
    assert lowest(climber, [170]) > 1.5
    behind = add_mannequin()
    behind.location.y = -6
    assert lowest(set_up(send_ahead(behind, -1.3)), range(1, 70, 3)) == pytest.approx(0, abs=0.001)


def test_geometry_nodes_instances_count():
    tile = add_floor(size=20)
    tile.hide_render = True
    floor = add_floor(0.1, size=0.1)
    tree = bpy.data.node_groups.new("Tiles", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    source, output = tree.nodes.new("GeometryNodeObjectInfo"), tree.nodes.new("NodeGroupOutput")
    source.inputs["Object"].default_value, source.inputs["As Instance"].default_value = tile, True
    tree.links.new(source.outputs["Geometry"], output.inputs[0])
    floor.modifiers.new("Tiles", "NODES").node_group = tree
    assert stands_at(walker(), 0.1)


def test_a_collection_narrows_the_ground_and_may_hold_a_hidden_stand_in():
    add_floor(0.2)
    stand_in, obj, other = add_floor(0.1), walker(), walker()
    stand_in.hide_render = True
    obj.footfall.ground.collection = bpy.data.collections.new("Walkable")
    obj.footfall.ground.collection.objects.link(stand_in)
    assert stands_at(obj, 0.1)
    assert stands_at(other, 0.2)
    obj.footfall.ground.collection = None
    assert stands_at(obj, 0.2)


def test_not_ground_and_bone_shapes_are_left_out():
    grass, obj = add_floor(0.2), walker()
    grass.footfall.not_ground = True
    obj.pose.bones["root"].custom_shape = add_floor(0.1)
    assert stands_at(obj, 0)
    grass.footfall.not_ground = False
    assert stands_at(obj, 0.2)


@pytest.mark.parametrize(("setting", "height"), [("look_down", -5), ("look_up", 3)])
def test_the_first_floor_is_looked_for_as_far_as_asked(setting, height):
    add_floor(height)
    obj = walker()
    assert stands_at(obj, 0)
    setattr(obj.footfall.ground, setting, 8)
    assert stands_at(obj, height)


def test_past_the_edge_it_keeps_its_stride_and_the_frames_are_listed():
    obj = walker()
    assert obj.footfall.trouble() == []
    add_floor(0.1, size=6)
    assert lowest(obj, range(1, 200, 3)) == pytest.approx(0.1, abs=0.001)
    ((first, last, kind),) = obj.footfall.trouble()
    assert (60 < first < 90, last, kind) == (True, 250, "NO_GROUND")


def test_a_leg_that_cannot_reach_is_listed():
    obj = add_mannequin()
    key(obj, "location", {1: (0, 0, 0), 60: (0, 0, 0), 70: (0, -40, 0)})
    spots = set_up(obj).footfall.trouble()
    assert {spot.kind for spot in spots} == {"OUT_OF_REACH"}
    assert 40 < spots[0].first <= spots[-1].last < 100


def test_dense_ground_gives_the_same_walk_as_sparse_even_when_little_of_it_is_kept(monkeypatch):
    takes = []
    for cuts in (1, 300):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts, size=30)
        bpy.context.object.rotation_euler = -0.1, 0.05, 0.3
        monkeypatch.setattr(f"{extension.MODULE}.scene.ground.tiles.MAX_TRIANGLES", 1000)
        takes.append(record(walker(), range(1, 120, 7)))
    assert np.ptp(takes[0][:, 0, 2]) > 0.4
    assert apart(*takes) < 1e-4
