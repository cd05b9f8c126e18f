import bpy
import numpy as np
import pytest
from stage import add_floor, add_mannequin, key, send_ahead, set_up, soles, walker

pytestmark = pytest.mark.usefixtures("blender")


def lowest(obj, frames=range(1, 70, 3)):
    """The height of the lower sole on each frame."""
    return np.minimum(*(sole[..., 2].min(1) for sole in soles(obj, frames)))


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


def test_things_that_move_and_other_characters_are_not_ground():
    key(add_floor(0.1), "location", {1: (0, 0, 0.1), 60: (0, 0, 0.3)})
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
