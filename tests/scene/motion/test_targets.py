import bpy
import numpy as np
import pytest
from mathutils import Quaternion, Vector
from stage import (
    add_floor,
    add_mannequin,
    apart,
    joints,
    key,
    record,
    reopen,
    seek,
    select,
    send_ahead,
    set_up,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = [1, 14, 30.5, 47]


def add_empty(place, parent=None):
    empty = bpy.data.objects.new("Empty", None)
    bpy.context.scene.collection.objects.link(empty)
    empty.parent, empty.location = parent, place
    return empty


def where(obj, graph):
    return obj.evaluated_get(graph).matrix_world.translation.copy()


def off_by(obj, point, graph):
    """The degrees between where the head points and this point."""
    posed = obj.evaluated_get(graph)
    head = posed.pose.bones["head"]
    turn = (posed.matrix_world @ head.matrix @ head.bone.matrix_local.inverted()).to_3x3()
    eyes = posed.matrix_world @ head.head + Vector((0, 0, 0.06))
    return np.degrees((turn @ Vector((0, -1, 0))).angle(Vector(point) - eyes))


def miss(obj, target, frames=FRAMES):
    return max(
        apart(joints(obj, graph, ["hand.L"])[0], where(target, graph))
        for graph in map(seek, frames)
    )


def test_the_head_follows_a_target_as_it_is_moved_keyed_and_deleted():
    obj, plain = walker(), walker()
    target = obj.footfall.targets.look_at = add_empty((3, -6, 2))
    assert off_by(obj, target.location, seek(20)) < 2
    target.location = -3, -5, 0.5
    bpy.context.view_layer.update()
    assert off_by(obj, target.location, bpy.context.evaluated_depsgraph_get()) < 2
    key(target, "location", {1: (-3, -5, 1), 60: (3, -6, 2)})
    assert max(off_by(obj, where(target, graph), graph) for graph in map(seek, FRAMES)) < 2
    select(target)
    bpy.ops.object.delete()
    assert apart(record(obj, FRAMES), record(plain, FRAMES)) < 1e-6


def test_a_keyed_weight_brings_the_head_round():
    obj = walker()
    target = obj.footfall.targets.look_at = add_empty((30, -30, 1.6))
    key(obj.footfall.targets, "look_weight", {20: 0, 40: 1})
    early, half, late = (off_by(obj, target.location, seek(frame)) for frame in (5, 30, 55))
    assert (early, half, late) == pytest.approx((45, 23, 0), abs=3)


def test_two_characters_look_at_each_others_heads_in_any_order_and_after_reopening(tmp_path):
    add_floor(0.3)
    tall, short = set_up(add_mannequin(height=2)), set_up(add_mannequin(height=1.2))
    short.location, short.rotation_euler.z = (0.8, -1.2, 0), np.pi
    tall.footfall.targets.look_at, short.footfall.targets.look_at = short, tall.children[0]

    def assert_eye_to_eye():
        for graph in map(seek, FRAMES):
            for one, other in ((tall, short), (short, tall)):
                assert off_by(one, joints(other, graph, ["head"])[0], graph) < 4

    assert_eye_to_eye()
    short.footfall.knees.stance_bend = short.footfall.torso.lean = 0.7
    assert_eye_to_eye()
    before = record(tall, FRAMES)
    reopen(tmp_path / "two.blend")
    assert apart(record(bpy.data.objects["Mannequin"], FRAMES[::-1])[::-1], before) < 1e-6


def test_a_target_may_be_a_bone_of_a_keyed_armature_whose_edits_are_noticed():
    obj, other = set_up(add_mannequin()), add_mannequin()
    other.location = -1, -3, 0
    key(other.pose.bones["root"], "location", {1: (0, 0, 0), 60: (0, 0, 0.5)})
    targets = obj.footfall.targets
    targets.look_at, targets.look_at_bone = other, "hand.L"
    for turn in (0, 0.7):
        other.pose.bones["upper_arm.L"].rotation_quaternion.x = turn
        for graph in map(seek, FRAMES):
            assert off_by(obj, joints(other, graph, ["hand.L"])[0], graph) < 2


def test_a_hand_holds_another_characters_hand():
    obj, other = walker(), walker()
    other.delta_location.x = 0.62
    other.footfall.arms.elbow_bend, other.footfall.arms.swing = 0.8, 0.4
    obj.footfall.targets.left_hand, obj.footfall.targets.left_hand_bone = other, "hand.R"
    for graph in map(seek, [1, 14, 47]):
        assert apart(joints(obj, graph, ["hand.L"]), joints(other, graph, ["hand.R"])) < 0.001


@pytest.mark.parametrize("by_constraint", [False, True])
def test_a_hand_stays_on_something_that_its_own_chest_carries(by_constraint):
    obj = add_mannequin()
    box, chest = add_empty((0.12, -0.35, 1.2)), obj.data.bones["chest"]
    if by_constraint:
        child = box.constraints.new("CHILD_OF")
        child.target, child.subtarget, child.inverse_matrix = (
            obj,
            "chest",
            chest.matrix_local.inverted(),
        )
        child.set_inverse_pending = False
    else:
        box.parent, box.parent_type, box.parent_bone = obj, "BONE", "chest"
        box.location = chest.matrix_local.inverted() @ box.location - Vector((0, chest.length, 0))
    set_up(obj).footfall.targets.left_hand = box
    obj.footfall.targets.look_at = add_empty((3, -2, 1))
    assert miss(obj, box, [47, 1, 14]) < 0.001


def test_bone_stretch_lengthens_an_arm_towards_its_target_and_leaves_the_hand_its_size():
    obj = walker()
    target = obj.footfall.targets.left_hand = add_empty((0.2, -0.56, 1.35), obj)
    short = miss(obj, target)
    obj.footfall.reach.bone_stretch = 0.3
    assert miss(obj, target) < 0.01 < 0.03 < short
    bones = obj.evaluated_get(seek(9)).pose.bones
    assert bones["forearm.L"].matrix.to_scale().y > 1.02
    assert bones["hand.L"].matrix.to_scale()[:] == pytest.approx((1, 1, 1), abs=1e-5)
    live = record(obj, [5, 6, 20])
    bpy.ops.footfall.bake(frame_end=20)
    assert apart(record(obj, [5, 6, 20]), live) < 1e-5


def test_a_missing_bone_is_named_and_the_walk_resumes_once_it_is_mended():
    obj, other = walker(), add_mannequin()
    targets = obj.footfall.targets
    targets.look_at, targets.look_at_bone = other, "tail"
    with pytest.raises(RuntimeError, match=r'bone "tail", which "Mannequin.001" lacks'):
        obj.footfall.stats()
    targets.look_at = obj
    with pytest.raises(RuntimeError, match="its own head"):
        obj.footfall.stats()
    targets.look_at = None
    assert apart(record(obj, FRAMES), record(walker(), FRAMES)) < 1e-6


@pytest.mark.parametrize("layer", [0, 0.5])
@pytest.mark.parametrize("keyed", [False, True])
def test_targets_are_met_from_a_torso_that_is_partly_the_users(layer, keyed):
    obj = add_mannequin()
    spine, chest = (obj.pose.bones[name] for name in ("spine", "chest"))
    spine.rotation_quaternion = Quaternion((1, 0, 0), 0.25)
    chest.rotation_mode, chest.rotation_euler.y = "XYZ", 0.3
    if keyed:
        key(chest, "rotation_euler", {1: (0, 0.4, 0), 50: (0, -0.2, 0.2)})
    own = set_up(send_ahead(obj)).footfall
    own.layers.torso = layer
    hand = own.targets.left_hand = add_empty((0.3, -0.4, 1.25), obj)
    sight = own.targets.look_at = add_empty((2, -9, 2))
    assert miss(obj, hand) < 0.002
    assert max(off_by(obj, sight.location, seek(frame)) for frame in FRAMES) < 2
    if not layer:
        spine.rotation_quaternion = Quaternion((0, 0, 1), -0.15)
        bpy.context.view_layer.update()
        assert miss(obj, hand) < 0.002


@pytest.mark.parametrize("fk", [0.0, 1.0])
def test_a_control_rigs_hand_meets_its_target_from_the_users_chest(rig, fk):
    rig.pose.bones["chest"].rotation_quaternion = Quaternion((1, 0, 1), 0.3)
    rig.pose.bones["upper_arm_parent.L"]["IK_FK"] = fk
    own = set_up(send_ahead(rig)).footfall
    own.layers.torso = 0
    hand = own.targets.left_hand = add_empty((0.3, -0.4, 1.35), rig)
    for graph in map(seek, FRAMES):
        assert apart(joints(rig, graph, ["DEF-hand.L"]), where(hand, graph)) < 0.005
