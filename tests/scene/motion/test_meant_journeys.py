"""The journey is what the user meant, however it was keyed."""

import bpy
import numpy as np
import pytest
from baking import ops
from contact import assert_no_slip, steps
from routes import add_curve, on_path, show_skin
from scenery import add_box, lowest
from stage import (
    add_floor,
    add_mannequin,
    add_path,
    apart,
    curves,
    key,
    record,
    reopen,
    seek,
    send_ahead,
    set_up,
    soles,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")


def facing(obj, frame):
    """In degrees from -Y, towards +X."""
    left, right = record(obj, [frame], ["upper_arm.L", "upper_arm.R"])[0]
    return np.degrees(np.arctan2(*(left - right)[1::-1]))


def with_the_i_key(obj, turn=0):
    key(obj, "location", {1: (0, 0, 0), 100: (3, 0, 0)})
    key(obj, "rotation_euler", {1: (0, 0, 0), 100: (0, 0, turn)})
    key(obj, "scale", {1: (1, 1, 1), 100: (1, 1, 1)})
    return obj


def in_the_nla(obj):
    data = with_the_i_key(obj).animation_data
    data.nla_tracks.new().strips.new("Walk", 1, data.action)
    data.action = None


def on_a_parent(obj):
    bpy.ops.object.empty_add()
    obj.parent = with_the_i_key(bpy.context.object)


@pytest.mark.parametrize("send", [with_the_i_key, in_the_nla, on_a_parent])
def test_rotation_keys_that_never_change_leave_it_facing_its_travel(send):
    send(obj := add_mannequin())
    assert facing(set_up(obj), 50) == pytest.approx(90, abs=12)


def test_a_rotation_key_that_is_edited_to_change_is_followed():
    obj = set_up(with_the_i_key(add_mannequin()))
    curves(obj).find("rotation_euler", index=2).keyframe_points[1].co.y = 0.02
    assert abs(facing(obj, 50)) < 35


@pytest.mark.parametrize("live", [True, False])
def test_a_shot_of_format_1_keeps_its_facing(live, tmp_path):
    own = set_up(with_the_i_key(add_mannequin())).footfall
    own.facing = "OBJECT"
    saved = record(own.id_data, [30, 60])
    if not live:
        ops.bake(root_motion="SMOOTH")
    own.facing, own.format = "AUTO", 1
    reopen(tmp_path / "old.blend")
    (obj := bpy.data.objects["Mannequin"]).footfall.enabled = True
    assert apart(record(obj, [30, 60]), saved) < 1e-6
    assert (obj.footfall.facing, obj.footfall.format) == ("OBJECT", 3)


def eased(obj):
    key(obj, "location", {10: (0, 0, 0), 200: (1, -8, 0)}, linear=False)


def driven(obj):
    obj.driver_add("location", 1).driver.expression = "-frame / 25"


def departing(obj):
    on_path(add_curve([(0, 0), (0, -12)]), obj, depart_frame=5)
    show_skin(obj, True)


@pytest.mark.parametrize("journey", [eased, send_ahead, driven, add_path, departing])
def test_it_walks_before_its_start_frame_whatever_the_range(journey):
    scene = bpy.context.scene
    scene.frame_start = 100
    journey(obj := add_mannequin())
    later = record(set_up(obj), [100, 130, 40])
    scene.frame_start = 1
    obj.footfall.enabled = False
    obj.footfall.enabled = True
    for sole in soles(obj, np.arange(1, 110, 0.5).tolist()):
        assert_no_slip([sole])
        assert steps(sole) >= 2
    assert apart(record(obj, [100, 130, 40]), later) < 1e-6
    ops.bake(frame_end=130, root_motion="SMOOTH")
    assert apart(record(obj, [100, 130, 40]), later) < 1e-4


def test_a_lead_in_falls_in_with_the_stride_of_the_start_frame():
    obj = add_mannequin()
    key(obj, "location", {1: (0, 0, 0), 20: (0, 0, 0), 320: (0, -13, 0)})
    set_up(obj).footfall.start_frame = 200
    led = record(obj, [200, 230])
    obj.footfall.lead_in = False
    assert apart(record(obj, [200, 230]), led) < 0.005


def test_settings_and_jumps_before_the_start_frame_are_heeded():
    obj = add_mannequin()
    key(obj, "location", {100: (0, 0, 0), 200: (0, -3, 0)}, linear=False)
    set_up(obj).footfall.start_frame = 100
    standing = record(obj, [60], ["head"])[0, 0, 2]
    ops.add_jump(frame=20)
    assert record(obj, [27], ["head"])[0, 0, 2] > standing + 0.15
    ops.remove_jump(frame=20)
    key(obj.footfall.movement, "crouch", {10: 0, 50: 1}, linear=False)
    assert record(obj, [60], ["head"])[0, 0, 2] < standing - 0.2


@pytest.mark.parametrize("mode", ["OBJECT", "SMOOTH"])
def test_where_it_does_not_walk_the_body_stays_and_never_glides(mode):
    driven(obj := add_mannequin())
    first = record(set_up(obj), [1])
    assert apart(record(obj, [-30, -3.5, 0]), first) < 1e-5
    obj.footfall.start_frame, obj.footfall.lead_in = 40, False
    first = record(obj, [40])
    assert apart(record(obj, [2, 39, 20.5]), first) < 1e-5
    ops.bake(frame_end=50, root_motion=mode)
    assert apart(record(obj, [2, 39]), first) < 1e-4


@pytest.mark.parametrize(("first_shown", "led_in"), [(60, False), (1, True)])
def test_a_shot_of_format_1_gets_a_lead_in_only_if_it_showed_one(first_shown, led_in, tmp_path):
    bpy.context.scene.frame_start = 60
    eased(obj := add_mannequin())
    set_up(obj).footfall.lead_in = led_in
    saved = record(obj, [30, 70])
    obj.footfall.lead_in, obj.footfall.format = True, 1
    bpy.context.scene.frame_start = first_shown
    reopen(tmp_path / "old.blend")
    assert apart(record(bpy.data.objects["Mannequin"], [30, 70]), saved) < 1e-6


def add_stairs():
    """To a landing 1.02 m up, from y = -2.5 on."""
    add_floor()
    for step in range(1, 7):
        add_box(-1, -9, 0, (2, 8.3 - 0.3 * step, 0.17 * step))


def test_on_a_flat_path_the_object_climbs_smoothly_and_takes_a_camera_with_it():
    add_stairs()
    obj = on_path(add_curve([(0, 0), (0, -5)]))
    bpy.ops.object.camera_add()
    (camera := bpy.context.object).parent = obj
    heights = [camera.evaluated_get(seek(f)).matrix_world.translation.z for f in range(1, 220)]
    assert (heights[0], heights[-1]) == pytest.approx((0, 1.02), abs=0.001)
    assert np.diff(heights).min() > -1e-5
    assert np.abs(np.diff(heights, 2)).max() < 0.002


@pytest.mark.parametrize("journey", ["path", "keys"])
def test_fading_out_on_a_landing_leaves_it_standing_there(journey):
    add_stairs()
    if journey == "path":
        show_skin(obj := on_path(add_curve([(0, 0), (0, -4)])), True)
    else:
        key(obj := add_mannequin(), "location", {1: (0, 0, 0), 180: (0, -4, 0)}, linear=False)
        key(obj, "delta_location", {230: (0, 0, 0), 240: (0, 0, 0.5)}, linear=False)
    key(set_up(obj).footfall, "weight", {200: 1, 220: 0}, linear=False)
    assert lowest(obj, [199, 210, 221]) == pytest.approx(1.02, abs=0.02)
    assert lowest(obj, [245]) == pytest.approx(1.02 + 0.5 * (journey == "keys"), abs=0.002)


def test_a_control_rig_that_fades_out_on_a_landing_takes_its_ik_feet_up_too(rig):
    add_stairs()
    rest = record(rig, [1], names := ["DEF-foot.L", "DEF-hand.R", "DEF-spine", "DEF-shin.R"])
    key(rig, "location", {1: (0, 0, 0), 180: (0, -4, 0)}, linear=False)
    key(set_up(rig).footfall, "weight", {200: 1, 220: 0}, linear=False)
    assert apart(record(rig, [225], names), rest + (0, -4, 1.02)) < 0.002


@pytest.mark.parametrize("size", [0.6, 1.8])
@pytest.mark.parametrize("journey", ["keys", "path", "parent", "standing"])
def test_a_character_that_changes_size_keeps_its_feet_planted(journey, size):
    add_floor(0.1)
    scaled = obj = add_mannequin()
    if journey == "path":
        show_skin(on_path(add_curve([(0, 0), (0, -9)]), obj, speed=1), True)
    elif journey != "standing":
        send_ahead(obj, 1)
    if journey == "parent":
        bpy.ops.object.empty_add()
        scaled = obj.parent = bpy.context.object
    size = size**0.5 if journey in ("standing", "parent") else size
    key(scaled, "scale", {1: (1, 1, 1), 150: (size,) * 3})
    for sole in soles(set_up(obj), np.arange(1, 150, 0.5).tolist()):
        # The sole itself grows, and a foot that stands all the while has no vertex at its pivot.
        max_slide = 0.008 if journey == "standing" else 0.001 * max(size, 1)
        assert_no_slip([sole - (0, 0, 0.1)], max_slide=max_slide)
        assert sole[..., 2].min() == pytest.approx(0.1, abs=0.001)
    live = record(obj, [20, 140])
    assert live[1, 1, 2] - 0.1 == pytest.approx(1.5 * size, rel=0.08)
    ops.bake(frame_end=150, root_motion="SMOOTH")
    assert apart(record(obj, [20, 140]), live) < 1e-4


def test_constant_scale_keys_change_nothing():
    plain = record(obj := walker(), [10, 50])
    key(obj, "scale", {1: (1, 1, 1), 50: (1, 1, 1)})
    assert apart(record(obj, [10, 50]), plain) == 0


@pytest.mark.parametrize("mode", ["OBJECT", "SMOOTH"])
def test_keyed_parent_and_follow_switches_leave_the_walk_as_it_was(rig, mode):
    names = [f"DEF-{e}" for e in ("foot.L", "foot.R", "shin.L", "hand.L", "hand.R", "spine.006")]
    frames, bones = [60, 5, 19, 20, 33, 47], rig.pose.bones
    key(rig, "rotation_euler", {1: (0, 0, 0), 60: (0, 0, 0.5)})
    bones["upper_arm_parent.R"]["IK_FK"] = 1.0
    plain = record(set_up(send_ahead(rig)), frames, names)
    for bone, name, values in (
        ("thigh_parent.L", "IK_parent", (1, 2, 3)),
        ("thigh_parent.R", "IK_parent", (0, 1, 2)),
        ("upper_arm_parent.L", "IK_parent", (1, 4, 5)),
        ("upper_arm_parent.R", "FK_limb_follow", (0.0, 1.0, 0.0)),
        ("torso", "neck_follow", (0.0, 1.0, 0.3)),
    ):
        for frame, bones[bone][name] in zip((1, 20, 40), values, strict=True):
            bones[bone].keyframe_insert(f'["{name}"]', frame=frame)
    rig.update_tag()
    bpy.context.view_layer.update()
    live = record(rig, frames, names)
    assert apart(live[:, :5], plain[:, :5]) < 0.001
    assert apart(live, plain) < 0.01
    ops.bake(frame_end=60, root_motion=mode)
    assert apart(record(rig, frames, names), live) < 0.001
