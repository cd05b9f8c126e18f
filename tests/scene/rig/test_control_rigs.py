import bpy
import numpy as np
import pytest
from stage import (
    add_mannequin,
    add_path,
    apart,
    channels,
    curves,
    key,
    record,
    reopen,
    select,
    send_ahead,
    set_up,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 70, 3)
LIMBS = ("thigh", "shin", "foot", "toe", "upper_arm", "forearm", "hand")
DEFORM = [f"DEF-{limb}.{side}" for limb in LIMBS for side in "LR"]
LEGS = slice(8)


def switch(rig, name, value):
    for bone in rig.pose.bones:
        if name in bone:
            bone[name] = value
    rig.update_tag()
    bpy.context.view_layer.update()


def muted(obj):
    return [each.mute for bone in obj.pose.bones for each in bone.constraints]


class TestRigify:
    def test_the_deform_bones_walk_as_the_metarig_does_with_no_stretch(self, rig):
        before = muted(rig)
        got = record(set_up(send_ahead(rig)), FRAMES, DEFORM)
        metarig = set_up(send_ahead(bpy.data.objects["metarig"]))
        wanted = record(metarig, FRAMES, [name[4:] for name in DEFORM])
        assert muted(rig) == before
        assert apart(got[:, LEGS], wanted[:, LEGS]) < 0.002
        assert apart(got, wanted) < 0.04
        assert np.ptp(np.linalg.norm(got[:, 0] - got[:, 2], axis=1)) < 1e-4

    @pytest.mark.parametrize(
        ("name", "value"),
        [
            ("IK_FK", 1.0),
            ("IK_FK", 0.5),
            ("pole_vector", True),
            ("IK_parent", 2),
            ("FK_limb_follow", 1.0),
        ],
    )
    def test_the_users_switches_stay_theirs_and_change_nothing(self, rig, name, value):
        expected = record(set_up(send_ahead(rig)), FRAMES, DEFORM)
        switch(rig, name, value)
        assert apart(record(rig, FRAMES, DEFORM), expected) < 0.001
        assert rig.pose.bones["thigh_parent.L"][name] == value
        assert "CONSTRAINT" not in rig.footfall.holds

    @pytest.mark.parametrize("by", ["keys", "path"])
    def test_the_root_control_is_the_journey(self, rig, by):
        other = rig.copy()
        bpy.context.collection.objects.link(other)
        root = rig.pose.bones["root"]
        for mover in (root, other):
            if by == "keys":
                key(mover, "location", {1: (0, 0, 0), 200: (3, -7, 0)})
            else:
                add_path(mover)
        frames = [*FRAMES, 20.5]
        got, expected = (record(set_up(obj), frames, DEFORM) for obj in (rig, other))
        assert np.ptp(got[:, 0], axis=0).max() > 1
        assert apart(got, expected) < 0.001
        select(rig)
        bpy.ops.footfall.bake(frame_end=70)
        assert apart(record(rig, FRAMES, DEFORM), got[:-1]) < 1e-4
        assert not curves(rig).find('pose.bones["root"].scale')

    def test_a_bake_keys_both_ik_and_fk_and_no_mechanism(self, rig):
        live = record(set_up(send_ahead(rig)), FRAMES, DEFORM)
        bpy.ops.footfall.bake(frame_end=70)
        moving = {c.data_path.split('"')[1] for c in curves(rig) if len(c.keyframe_points) > 2}
        assert {"torso", "hips", "chest", "neck", "head", "foot_ik.L", "foot_heel_ik.L"} <= moving
        assert {"thigh_fk.R", "hand_ik.L", "forearm_fk.L"} <= moving
        assert not any(name.startswith(("MCH", "ORG", "DEF")) for name in moving)
        assert apart(record(rig, FRAMES, DEFORM), live) < 1e-4
        switch(rig, "IK_FK", 1.0)
        assert apart(record(rig, FRAMES, DEFORM), live) < 0.001

    @pytest.mark.parametrize("fk", [0.0, 1.0])
    def test_keys_above_the_hips_move_no_foot_when_only_the_legs_are_ours(self, rig, fk):
        switch(rig, "IK_FK", fk)
        whole = record(set_up(send_ahead(rig)), FRAMES, [*DEFORM[LEGS], "DEF-spine.006"])
        for name in ("chest", "torso", "spine_fk", "spine_fk.002", "head"):
            key(rig.pose.bones[name], "rotation_quaternion", {1: (0.97, 0.24, 0, 0)})
        bpy.ops.footfall.set_layers(parts="LEGS")
        layered = record(rig, FRAMES, [*DEFORM[LEGS], "DEF-spine.006"])
        assert apart(layered[:, LEGS], whole[:, LEGS]) < 1e-5
        assert apart(layered[:, -1], whole[:, -1]) > 0.1

    @pytest.mark.parametrize("fk", [0.0, 1.0])
    def test_its_hands_reach_stretch_and_close(self, rig, fk):
        switch(rig, "IK_FK", fk)
        own, names = set_up(rig).footfall, ["DEF-hand.L", "DEF-f_middle.03.L"]
        own.targets.left_hand = target = bpy.data.objects.new("Target", None)
        bpy.context.scene.collection.objects.link(target)
        for own.reach.bone_stretch, target.location, maximum in (
            (0, (0.2, -0.35, 1.4), 0.002),
            (0.3, (0.2, -0.6, 1.5), 0.012),
        ):
            assert apart(record(rig, FRAMES, names)[:, 0], target.location) < maximum
        lengths = []
        for own.hands.finger_curl in (0, 3):
            lengths.append(np.linalg.norm(np.diff(record(rig, [5], names)[0], axis=0)))
        assert lengths[1] < 0.75 * lengths[0]

    def test_another_character_can_take_it_by_the_hand(self, rig):
        set_up(send_ahead(rig)).footfall.arms.elbow_bend = 1
        other = walker()
        other.delta_location.x = -0.6
        targets = other.footfall.targets
        targets.left_hand, targets.left_hand_bone = rig, "DEF-hand.R"
        assert apart(record(other, FRAMES, ["hand.L"]), record(rig, FRAMES, ["DEF-hand.R"])) < 0.003

    def test_turning_it_off_gives_back_the_pose_and_the_stretch(self, rig, tmp_path):
        rig.pose.bones["foot_ik.L"].location.z = 0.2
        before = channels(rig), [bone.ik_stretch for bone in rig.pose.bones]
        record(set_up(rig), FRAMES, DEFORM)
        reopen(tmp_path / "live.blend")
        rig = bpy.data.objects["rig"]
        rig.footfall.enabled = False
        assert apart(channels(rig), before[0]) == 0
        assert [bone.ik_stretch for bone in rig.pose.bones] == before[1]

    def test_its_deform_skeleton_exported_alone_walks(self, rig, tmp_path):
        select(rig)
        path = str(tmp_path / "rig.fbx")
        bpy.ops.export_scene.fbx(
            filepath=path, use_selection=True, use_armature_deform_only=True, bake_anim=False
        )
        expected = record(set_up(send_ahead(rig)), FRAMES, DEFORM)
        bpy.ops.import_scene.fbx(filepath=path)
        imported = bpy.context.selected_objects[0]
        bpy.context.scene.render.fps = 30
        got = record(set_up(send_ahead(imported)), FRAMES, DEFORM)
        assert apart(got[:, LEGS], expected[:, LEGS]) < 0.01
        # In this tree most of the trunk goes with the pelvis, so it rocks the arms otherwise.
        assert apart(got, expected) < 0.08


def with_ik_legs(target_outside=False):
    """IK to a handle under a foot control, with poles; the feet copy the handles' rotation."""
    obj = add_mannequin()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    for side in "LR":
        foot = bones[f"foot.{side}"]
        for name, parent, head, tail in (
            ("Shoe", "root", foot.tail, foot.tail + foot.vector),
            ("Handle", f"Shoe.{side}", foot.head, foot.tail),
            ("Pole", "root", (foot.head.x, -0.8, 0.5), (foot.head.x, -0.9, 0.5)),
        ):
            bone = bones.new(f"{name}.{side}")
            bone.head, bone.tail, bone.parent, bone.use_deform = head, tail, bones[parent], False
    bpy.ops.object.mode_set(mode="OBJECT")
    for side in "LR":
        ik = obj.pose.bones[f"shin.{side}"].constraints.new("IK")
        ik.target, ik.subtarget, ik.chain_count = obj, f"Handle.{side}", 2
        ik.pole_target, ik.pole_subtarget, ik.pole_angle = obj, f"Pole.{side}", -np.pi / 2
        copy = obj.pose.bones[f"foot.{side}"].constraints.new("COPY_ROTATION")
        copy.target, copy.subtarget = obj, f"Handle.{side}"
        if target_outside:
            ik.target = bpy.data.objects.new("Target", None)
    return obj


def with_a_second_skeleton():
    obj = add_mannequin()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    names = bones.keys()
    for bone in [bones[name] for name in names]:
        twin = bones.new(f"CTL_{bone.name}")
        twin.head, twin.tail, twin.use_deform = bone.head, bone.tail, False
        twin.parent = bone.parent and bones[f"CTL_{bone.parent.name}"]
    bpy.ops.object.mode_set(mode="OBJECT")
    for name in names:
        copy = obj.pose.bones[name].constraints.new("COPY_TRANSFORMS")
        copy.target, copy.subtarget = obj, f"CTL_{name}"
    return obj


def with_a_second_skeleton_that_cannot_bend():
    obj = with_a_second_skeleton()
    limit = obj.pose.bones["CTL_shin.L"].constraints.new("LIMIT_ROTATION")
    limit.use_limit_x, limit.owner_space = True, "LOCAL"
    return obj


def with_a_driven_knee():
    obj = add_mannequin()
    obj.pose.bones["shin.L"].driver_add("rotation_quaternion", 1).driver.expression = "0.5"
    return obj


BONES = ("hips", "head", "fingers.L", "shin.L", "foot.L", "toe.R")


@pytest.mark.parametrize(
    ("build", "keyed"),
    [
        (with_ik_legs, "Shoe.L"),
        (with_a_second_skeleton, "CTL_shin.L"),
        (lambda: with_ik_legs(target_outside=True), "shin.L"),
        (with_a_second_skeleton_that_cannot_bend, "shin.L"),
    ],
)
def test_a_constrained_rig_walks_like_a_plain_one_is_given_back_and_bakes(build, keyed, tmp_path):
    expected = record(walker(), FRAMES, BONES)
    obj = send_ahead(build())
    name, before = obj.name, (muted(obj), channels(obj))
    assert apart(record(set_up(obj), FRAMES, BONES), expected) < 5e-4
    assert (muted(obj) == before[0]) == (keyed != "shin.L")
    reopen(tmp_path / "live.blend")
    obj = bpy.data.objects[name]
    assert apart(record(obj, FRAMES, BONES), expected) < 5e-4
    obj.footfall.enabled = False
    assert muted(obj) == before[0]
    assert apart(channels(obj), before[1]) == 0
    set_up(obj)
    bpy.ops.footfall.bake(frame_end=70)
    assert apart(record(obj, FRAMES, BONES), expected) < 5e-4
    assert len(curves(obj).find(f'pose.bones["{keyed}"].rotation_quaternion').keyframe_points) == 70


def test_a_driver_on_a_limb_is_muted_while_live_and_stops_a_bake():
    expected = record(walker(), FRAMES, BONES)
    obj = set_up(send_ahead(with_a_driven_knee()))
    assert apart(record(obj, FRAMES, BONES), expected) < 1e-5
    with pytest.raises(RuntimeError, match=r'driver on "shin\.L"'):
        bpy.ops.footfall.bake()
    obj.footfall.enabled = False
    assert not obj.animation_data.drivers[0].mute
