"""Eye bones lead the head, unless they are the user's own."""

import bpy
import numpy as np
import pytest
from mathutils import Vector
from stage import add_mannequin, key, seek, set_up

pytestmark = pytest.mark.usefixtures("blender")


def with_eyes(left="eye.L", right="eye.R"):
    """A standing mannequin whose eye bones point up, each with a lid beside it."""
    obj = add_mannequin()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    for name, x in ((left, 0.03), (right, -0.03), ("eyelid.L", 0.03), ("eyelid.R", -0.03)):
        bone = bones.new(name)
        bone.head = bones["head"].head + Vector((x, -0.08, 0.07))
        bone.tail, bone.parent = bone.head + Vector((0, 0, 0.02)), bones["head"]
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def looking_at(obj, place):
    own = set_up(obj).footfall
    own.movement.simulated_speed = 0
    own.targets.look_at = target = bpy.data.objects.new("Target", None)
    bpy.context.scene.collection.objects.link(target)
    target.location, own.targets.turn_limit = place, np.radians(15)
    return obj


def gaze(obj, name, frame=20):
    """Degrees to the left."""
    bone = obj.evaluated_get(seek(frame)).pose.bones[name]
    x, y, _ = bone.matrix.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted() @ Vector((0, -1, 0))
    return np.degrees(np.arctan2(x, -y))


@pytest.mark.parametrize(
    "names",
    [
        ("eye.L", "eye.R"),
        ("mixamorig:LeftEye", "mixamorig:RightEye"),
        ("J_Adj_L_FaceEye", "J_Adj_R_FaceEye"),
        ("左目", "右目"),
    ],
)
def test_the_eyes_go_on_to_a_target_where_the_head_stops_and_the_lids_do_not(names):
    obj = looking_at(with_eyes(*names), (5, -10, 1.65))
    assert gaze(obj, "head") == pytest.approx(15, abs=1)
    assert [gaze(obj, name) for name in names] == pytest.approx([26.6] * 2, abs=1)
    assert gaze(obj, "eyelid.L") == pytest.approx(gaze(obj, "head"), abs=0.01)


def test_eyes_are_baked_and_given_back():
    obj = looking_at(with_eyes(), (5, -10, 1.65))
    live = gaze(obj, "eye.R")
    bpy.ops.footfall.bake(frame_end=30)
    assert gaze(obj, "eye.R") == pytest.approx(live, abs=0.01)
    bpy.ops.footfall.back_to_live()
    obj.footfall.enabled = False
    assert gaze(obj, "eye.R") == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("how", ["keyed", "posed", "constrained"])
def test_if_one_eye_is_the_users_both_are_left_alone(how):
    obj = with_eyes()
    eye = obj.pose.bones["eye.L"]
    if how == "keyed":
        key(eye, "rotation_quaternion", {1: (1, 0, 0, 0)})
    elif how == "posed":
        eye.rotation_quaternion = 0.99, 0.1, 0, 0
    else:
        eye.constraints.new("DAMPED_TRACK").target = bpy.data.objects.new("Own", None)
    looking_at(obj, (5, -10, 1.65))
    assert gaze(obj, "eye.R") == pytest.approx(gaze(obj, "head"), abs=0.01)
