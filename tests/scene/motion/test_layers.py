"""Layering over the user's keys, and the fingers and twist bones."""

import bpy
import numpy as np
import pytest
from contact import assert_no_slip
from limbs import add_fingers, add_twist_bones
from mathutils import Quaternion, Vector
from stage import add_mannequin, apart, joints, key, record, seek, send_ahead, set_up, soles, walker

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 60, 7)
LEGS = ("hips", "shin.L", "foot.L", "foot.R", "toe.R")
BENT = Quaternion((1, 0, 0), 0.8)


def turn(obj, name, frame=10):
    return obj.evaluated_get(seek(frame)).pose.bones[name].matrix_basis.to_quaternion()


def between(a, b):
    return 2 * np.arccos(min(abs(a.dot(b)), 1))


def acting():
    obj = send_ahead(add_mannequin())
    for name in ("hips", "spine", "head", "upper_arm.L", "upper_arm.R", "thigh.L"):
        key(obj.pose.bones[name], "rotation_quaternion", {1: BENT})
    return set_up(obj)


def test_legs_only_leaves_the_upper_body_to_its_keys_and_the_feet_planted():
    plain, obj = walker(), acting()
    bpy.ops.footfall.set_layers(parts="LEGS")
    for name in ("spine", "head", "upper_arm.L"):
        assert between(turn(obj, name), BENT) < 1e-3
    assert between(turn(obj, "forearm.L"), Quaternion()) < 1e-3
    assert apart(record(obj, FRAMES, LEGS), record(plain, FRAMES, LEGS)) < 1e-6
    assert_no_slip([soles(obj, np.arange(1, 40, 0.5))[0]])
    live = record(obj, FRAMES)
    bpy.ops.footfall.bake(frame_end=60)
    assert apart(record(obj, FRAMES), live) < 1e-5


def test_a_part_that_is_layered_off_can_be_posed_by_hand_and_comes_back():
    plain, obj = walker(), walker()
    obj.footfall.layers.left_arm = 0
    seek(3)
    obj.pose.bones["forearm.L"].rotation_quaternion = BENT
    assert between(turn(obj, "forearm.L"), BENT) < 1e-3
    bpy.ops.footfall.set_layers(parts="ALL")
    assert apart(record(obj, FRAMES), record(plain, FRAMES)) < 1e-6


def test_a_keyed_layer_blends_that_part_alone():
    plain, obj = walker(), acting()
    key(obj.footfall.layers, "right_arm", {1: 0, 21: 1})
    ours = turn(plain, "upper_arm.R", 11)
    assert between(turn(obj, "upper_arm.R", 1), BENT) < 1e-3
    assert between(turn(obj, "upper_arm.R", 11), BENT.slerp(ours, 0.5)) < 1e-3
    assert between(turn(obj, "upper_arm.L", 11), turn(plain, "upper_arm.L", 11)) < 1e-3


def test_thighs_that_hang_from_the_spine_are_not_moved_by_its_keys():
    obj = add_mannequin()
    bpy.ops.object.mode_set(mode="EDIT")
    for side in "LR":
        obj.data.edit_bones[f"thigh.{side}"].parent = obj.data.edit_bones["spine"]
    bpy.ops.object.mode_set(mode="OBJECT")
    whole = record(set_up(send_ahead(obj)), FRAMES, LEGS)
    key(obj.pose.bones["spine"], "rotation_quaternion", {1: BENT})
    bpy.ops.footfall.set_layers(parts="LEGS")
    assert apart(record(obj, FRAMES, LEGS), whole) < 1e-6


class TestFingers:
    @pytest.fixture
    def obj(self, blender):
        return add_fingers(add_mannequin())

    def tips(self, obj, side):
        """From the hand, as it rests."""
        bones = obj.evaluated_get(seek(5)).pose.bones
        hand = bones[f"hand.{side}"]
        to_rest = hand.bone.matrix_local @ hand.matrix.inverted()
        tips = [bones[f"{name}3.{side}"] for name in ("index", "middle", "little")]
        return np.array([to_rest @ tip.tail - tip.bone.tail_local for tip in tips])

    def test_curl_towards_the_palm_whatever_their_roll_and_leave_the_palm_alone(self, obj):
        set_up(obj)
        for side, inwards in (("L", -1), ("R", 1)):
            palm = Vector((inwards, 0, -1)).normalized()
            assert (self.tips(obj, side) @ palm).min() > 0.035
            assert np.abs(self.tips(obj, side)[:, 1]).max() < 0.012
        assert turn(obj, "index0.L").angle == 0
        obj.footfall.hands.finger_curl = 0
        assert np.abs(self.tips(obj, "L")).max() < 1e-5

    def test_that_are_keyed_or_posed_are_left_alone_whole(self, obj):
        key(obj.pose.bones["index1.L"], "rotation_quaternion", {1: Quaternion()})
        obj.pose.bones["middle2.L"].rotation_quaternion = BENT
        set_up(obj)
        assert turn(obj, "index2.L").angle == turn(obj, "middle1.L").angle == 0
        assert between(turn(obj, "middle2.L"), BENT) < 1e-3
        assert turn(obj, "little2.L").angle > 0.3

    def test_can_be_posed_while_live_and_relax_again_when_cleared(self, obj):
        relaxed = turn(set_up(obj), "index2.L")
        bpy.ops.object.mode_set(mode="POSE")
        obj.pose.bones["index1.L"].rotation_quaternion = BENT
        bpy.context.view_layer.update()
        assert between(turn(obj, "index1.L", 20), BENT) < 1e-3
        assert between(turn(obj, "index2.L"), relaxed) < 1e-3
        for joint in "123":
            obj.pose.bones[f"index{joint}.L"].rotation_quaternion = Quaternion()
        bpy.context.view_layer.update()
        assert between(turn(obj, "index2.L"), relaxed) < 1e-3
        obj.footfall.enabled = False
        assert turn(obj, "index2.L").angle == 0


@pytest.mark.parametrize("in_line", [False, True])
def test_twist_bones_take_a_share_of_the_twist_and_move_no_joint(in_line):
    plain, obj = walker(), set_up(send_ahead(add_twist_bones(add_mannequin(), in_line)))
    for each in (plain, obj):
        each.footfall.hands.palm_turn, each.footfall.arms.elbows_out = 1.0, 0.5
        each.footfall.overlap.hands = 0
    assert apart(record(obj, FRAMES), record(plain, FRAMES)) < 1e-4
    forearm, upper = turn(obj, "forearm_twist.L"), turn(obj, "upper_arm_twist.L")
    assert forearm.angle == pytest.approx(0.72, abs=0.04)
    assert min(abs(forearm.axis.y), abs(upper.axis.y)) > 0.999
    assert upper.angle > 0.2
    assert apart(joints(obj, names=["fingers.L"]), joints(plain, names=["fingers.L"])) < 1e-4


def test_a_twist_bone_with_a_driver_keeps_it():
    obj = add_twist_bones(add_mannequin())
    curve = obj.pose.bones["forearm_twist.L"].driver_add("rotation_quaternion", 2)
    curve.driver.expression = "1"
    assert turn(set_up(obj), "forearm_twist.L").angle == pytest.approx(np.pi / 2)
    assert not curve.mute
