"""The same character, stored in the many ways that importers store it, walks the same."""

import bpy
import numpy as np
import pytest
from contact import assert_no_slip, steps
from mathutils import Euler, Matrix
from stage import add_mannequin, apart, record, seek, send_ahead, set_up, skin, walker

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 60, 7)


def editing(change):
    def edit(obj):
        bpy.ops.object.mode_set(mode="EDIT")
        change(obj.data.edit_bones)
        bpy.ops.object.mode_set(mode="OBJECT")

    return edit


def stored_as(matrix):
    def store(obj):
        obj.data.transform(matrix.inverted())
        obj.children[0].data.transform(matrix.inverted())
        obj.matrix_world = matrix

    return store


@editing
def tails_and_rolls_anywhere(bones):
    random = np.random.default_rng(3)
    for bone in bones:
        bone.tail, bone.roll = np.array(bone.head) + random.normal(0, 0.3, 3), random.uniform(-3, 3)


@editing
def no_inheritance(bones):
    for bone in bones:
        bone.use_inherit_rotation, bone.inherit_scale = (
            bone.name.startswith(("fingers", "thumb")),
            "NONE",
        )


@editing
def no_local_location(bones):
    bones["hips"].use_local_location = False


@editing
def hips_connected_to_a_parent(bones):
    base = bones.new("base")
    base.head, base.tail, base.parent = (0, 0.1, 0.7), bones["hips"].head, bones["root"]
    bones["hips"].parent, bones["hips"].use_connect = base, True


@editing
def loose_feet_that_do_not_inherit(bones):
    for side in "LR":
        bones[f"foot.{side}"].parent = bones["thigh.L"]
        bones[f"foot.{side}"].use_inherit_rotation = False


def numbered(obj):
    for number, bone in enumerate(obj.data.bones):
        bone.name = str(number)


@pytest.mark.parametrize(
    "store",
    [
        stored_as(Matrix.LocRotScale(None, Euler((np.pi / 2, 0, 0)), (0.01,) * 3)),
        stored_as(Matrix.LocRotScale((0, 0, 0.9), Euler((0, 0, -np.pi / 2)), (100,) * 3)),
        stored_as(Matrix.Rotation(0.6, 4, "Z")),
        tails_and_rolls_anywhere,
        no_inheritance,
        no_local_location,
        hips_connected_to_a_parent,
        loose_feet_that_do_not_inherit,
        numbered,
    ],
)
def test_the_skin_moves_the_same(store):
    plain, obj = walker(), add_mannequin()
    store(obj)
    set_up(send_ahead(obj))
    for graph in map(seek, FRAMES):
        assert apart(skin(obj.children[0], graph), skin(plain.children[0], graph)) < 0.002


def test_scene_units_and_real_height_set_the_cadence():
    def pose(height, unit=1.0, real=0.0):
        bpy.context.scene.unit_settings.scale_length = unit
        obj = set_up(add_mannequin(height=height))
        obj.footfall.real_height = real
        return record(obj, FRAMES) / height

    child = pose(1.1)
    assert apart(child, pose(1.75)) > 0.05
    assert apart(pose(110, unit=0.01), child) < 1e-3
    assert apart(pose(11, real=1.1), child) < 1e-3


def test_strides_are_in_proportion_from_one_metre_to_over_two():
    strides = []
    for height in (1.0, 1.5, 2.2):
        obj = set_up(send_ahead(add_mannequin(height=height), 1.3 * (height / 1.75) ** 0.5))
        ankle = record(obj, range(1, 150), ["foot.L"])[:, 0, 1]
        places = ankle[1:][np.abs(np.diff(ankle)) < 1e-5]
        strides.append(-np.diff(places).min() / height)
    assert np.ptp(strides) < 0.01 * np.mean(strides)


def assert_planted(meshes):
    bpy.context.scene.render.fps = 60
    rest = np.vstack([skin(mesh, seek(1)) for mesh in meshes])
    set_up(send_ahead(bpy.data.objects["Mannequin"], seconds=10))
    low = (rest[:, 2] < rest[:, 2].min() + 0.03) & (rest[:, 0] < 0)
    sole = np.array(
        [np.vstack([skin(m, graph) for m in meshes])[low] for graph in map(seek, range(1, 130))]
    )
    sole[..., 2] -= rest[:, 2].min()
    assert steps(sole) >= 1
    assert_no_slip([sole])
    assert abs(sole[..., 2].min()) < 0.0005


def test_the_sole_is_measured_after_its_modifiers():
    mesh = add_mannequin().children[0]
    mesh.modifiers.new("Smooth", "SUBSURF").levels = 1
    mesh.modifiers.new("Fatten", "DISPLACE").strength = 0.02
    mesh.modifiers.move(0, 2)
    assert_planted([mesh])


def test_shoes_parented_to_bones_are_soles():
    obj, shoes = add_mannequin(), []
    bpy.data.objects.remove(obj.children[0])
    for side, x in (("L", 0.1), ("R", -0.1)):
        bpy.ops.mesh.primitive_cube_add(size=1, location=(x, -0.04, 0), scale=(0.09, 0.26, 0.08))
        shoes.append(bpy.context.object)
        world = shoes[-1].matrix_world.copy()
        shoes[-1].parent, shoes[-1].parent_type, shoes[-1].parent_bone = obj, "BONE", f"foot.{side}"
        shoes[-1].matrix_world = world
    assert_planted(shoes)
