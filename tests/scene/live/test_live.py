import random
import sys

import bpy
import numpy as np
import pytest
from contact import assert_no_slip, steps
from stage import (
    add_floor,
    add_mannequin,
    add_path,
    apart,
    channels,
    curves,
    joints,
    key,
    record,
    reopen,
    seek,
    select,
    send_ahead,
    set_up,
    soles,
    status,
    walker,
)
from tooling import extension

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 90, 7)


def assert_walks(obj, frames=range(1, 200)):
    for sole in soles(obj, frames):
        assert steps(sole) >= 2
        assert_no_slip([sole])
        assert abs(sole[..., 2].min()) < 0.001


def fresh(obj, frames=FRAMES):
    """The pose with every cache dropped."""
    obj.footfall.enabled = False
    obj.footfall.enabled = True
    return record(obj, frames)


@pytest.fixture
def _at_60():
    bpy.context.scene.render.fps = 60


@pytest.mark.usefixtures("_at_60")
class TestJourneys:
    @pytest.mark.parametrize(
        "proportions",
        [{}, {"height": 1.3, "legs": 0.85, "bulk": 1.2}, {"height": 2.1, "arm_angle": 0}],
    )
    def test_keys(self, proportions):
        assert_walks(walker(**proportions))

    def test_a_moving_scaled_and_turned_parent(self):
        obj = add_mannequin(height=175)
        bpy.ops.object.empty_add(rotation=(0, 0, 1))
        obj.parent = bpy.context.object
        obj.parent.scale = (0.01,) * 3
        send_ahead(obj.parent)
        assert_walks(set_up(obj))

    @pytest.mark.parametrize("follow_curve", [False, True])
    def test_follow_path(self, follow_curve):
        obj = add_mannequin()
        add_path(obj)
        obj.constraints[0].use_curve_follow = follow_curve
        obj.constraints[0].forward_axis = "TRACK_NEGATIVE_Y"
        assert_walks(set_up(obj))
        hips, ankle, toe = record(obj, range(100, 160), ("hips", "foot.L", "toe.L")).swapaxes(0, 1)
        pointing, travel = (toe - ankle).mean(0)[:2], (hips[-1] - hips[0])[:2]
        assert pointing @ travel > 0.95 * np.linalg.norm(pointing) * np.linalg.norm(travel)

    def test_a_path_as_parent(self):
        obj = add_mannequin()
        bpy.ops.curve.primitive_bezier_circle_add(radius=3)
        obj.parent = path = bpy.context.object
        path.data.use_path, path.data.path_duration = True, 100
        key(path.data, "eval_time", {1: 0, 901: 100})
        assert_walks(set_up(obj))

    def test_a_driver(self):
        obj = add_mannequin()
        obj.driver_add("location", 1).driver.expression = "-frame / 50"
        assert_walks(set_up(obj))

    def test_an_nla_strip(self):
        obj = send_ahead(add_mannequin())
        data = obj.animation_data
        data.nla_tracks.new().strips.new("Go", 1, data.action).scale = 1.2
        data.action = None
        assert_walks(set_up(obj))

    def test_subframes_of_eased_keys(self):
        bpy.context.scene.render.fps = 12
        obj = add_mannequin()
        key(obj, "location", {1: (0, 0, 0), 60: (1, -5, 0)}, linear=False)
        assert_walks(set_up(obj), np.arange(15, 50, 0.2))

    @pytest.mark.parametrize("mode", ["XYZ", "ZXY", "AXIS_ANGLE"])
    def test_any_rotation_mode(self, mode):
        obj = walker()
        expected = record(obj, FRAMES)
        for bone in obj.pose.bones:
            bone.rotation_mode = mode
        bpy.context.view_layer.update()
        assert apart(record(obj, FRAMES), expected) < 1e-5


def test_with_no_journey_it_walks_on_the_spot_at_simulated_speed():
    obj = set_up(add_mannequin())
    obj.footfall.movement.simulated_speed = 1.1
    left, _ = soles(obj, range(1, 60))
    flat = left[..., 2].max(1) < 0.012
    backwards = np.diff(left[..., 1].mean(1))[flat[1:] & flat[:-1]] * 30
    assert np.median(backwards) == pytest.approx(1.1, rel=0.01)
    assert np.abs(record(obj, FRAMES)[:, 0, :2]).max() < 0.06
    obj.footfall.movement.simulated_speed = 0
    assert steps(soles(obj, range(1, 60))[0]) == 0


def test_frames_give_the_same_pose_in_any_order_and_after_reopening(tmp_path):
    obj = walker()
    obj.footfall.weight = 0.5
    frames = [*range(-3, 700, 37), 20.25, 300.5]
    played = dict(zip(frames, record(obj, frames), strict=True))
    random.Random(1).shuffle(frames)
    reopen(tmp_path / "walk.blend")
    assert apart(record(bpy.data.objects["Mannequin"], frames), [played[f] for f in frames]) < 1e-5


def test_the_scenes_range_changes_no_pose():
    obj = walker()
    before = record(obj, FRAMES)
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 40, 60
    assert apart(fresh(obj), before) == 0


def move_a_key(obj):
    curves(obj).find("location", index=1).keyframe_points[1].co.y *= 0.7


def move_a_path_point(obj):
    obj.constraints[0].target.data.splines[0].bezier_points[2].co.x += 2


def reverse_the_constraint(obj):
    obj.constraints[0].use_curve_follow = True


def raise_the_floor(_obj):
    bpy.data.objects["Plane"].location.z += 0.05


def tilt_the_floors_mesh(_obj):
    bpy.data.objects["Plane"].data.vertices[0].co.z += 0.4


def delete_the_floor(_obj):
    bpy.data.objects.remove(bpy.data.objects["Plane"])


def lay_a_rug(_obj):
    add_floor(0.15, size=10)


def thicken_the_soles(obj):
    for vertex in obj.children[0].data.vertices:
        vertex.co.z -= 0.03 * (vertex.co.z < 0.01)


def lengthen_the_legs(obj):
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    for side in "LR":
        obj.data.edit_bones[f"thigh.{side}"].head.z += 0.06
    bpy.ops.object.mode_set(mode="OBJECT")


def drag_a_slider(obj):
    obj.footfall.legs.step_length = 0.8


def key_a_slider(obj):
    key(obj.footfall.arms, "swing", {1: 0, 60: 3})


def drive_a_slider(obj):
    obj.footfall.torso.driver_add("lean").driver.expression = "frame / 200"


def change_the_frame_rate(_obj):
    bpy.context.scene.render.fps = 24


def hide_and_raise_the_floor(obj):
    bpy.data.objects["Plane"].hide_viewport = True
    raise_the_floor(obj)


def brighten_the_floors_texture(_obj):
    bpy.data.textures["Relief"].intensity = 1.8


def lower_the_skin(obj):
    obj.children[0].location.z -= 0.05


def retime_a_pin(_obj):
    bpy.context.object.footfall.pin.frame += 3


def set_what_a_driver_reads(obj):
    obj["stoop"] = 0.3


def rewrite_the_style_set(obj):
    text = obj.footfall.style.set
    text.from_string(text.as_string().replace('"tired"', '"weary"'))


@pytest.mark.parametrize(
    "edit",
    [
        move_a_key,
        move_a_path_point,
        reverse_the_constraint,
        raise_the_floor,
        tilt_the_floors_mesh,
        delete_the_floor,
        lay_a_rug,
        thicken_the_soles,
        lengthen_the_legs,
        drag_a_slider,
        key_a_slider,
        drive_a_slider,
        change_the_frame_rate,
        hide_and_raise_the_floor,
        brighten_the_floors_texture,
        lower_the_skin,
        retime_a_pin,
        set_what_a_driver_reads,
        rewrite_the_style_set,
    ],
)
@pytest.mark.parametrize("then", ["scrub", "stay"])
def test_an_edit_is_noticed(edit, then, tmp_path):
    add_floor(0.1)
    obj = add_mannequin()
    add_path(obj) if edit in (move_a_path_point, reverse_the_constraint) else send_ahead(obj)
    set_up(obj)
    if edit is set_what_a_driver_reads:
        obj["stoop"], driver = 0.0, obj.footfall.torso.driver_add("lean").driver
        target = driver.variables.new().targets[0]
        driver.type, target.id, target.data_path = "SUM", obj, '["stoop"]'
    elif edit is rewrite_the_style_set:
        bpy.ops.footfall.add_moods()
        obj.footfall.styles["tired"].weight = 1
    elif edit is brighten_the_floors_texture:
        relief = bpy.data.objects["Plane"].modifiers.new("Relief", "DISPLACE")
        relief.texture, relief.strength = bpy.data.textures.new("Relief", "CLOUDS"), 0.1
    elif edit is retime_a_pin:
        bpy.ops.footfall.pin_footstep(foot="LEFT", frame=50)
    before = record(obj, [47, 48, 49, 50])[-1]
    edit(obj)
    if then == "stay" and edit in (set_what_a_driver_reads, rewrite_the_style_set):
        obj.update_tag()  # Blender itself knows nothing of these
    after = record(obj, [50]) if then == "scrub" else joints(obj)
    assert apart(after, before) > 0.005
    reopen(tmp_path / "edited.blend")
    assert apart(after, record(bpy.data.objects["Mannequin"], [50])) < 1e-5


@pytest.mark.parametrize("event", ["frame_change_pre", "frame_change_post"])
def test_an_edit_by_another_frame_handler_is_noticed(event):
    obj, handlers = walker(), getattr(bpy.app.handlers, event)
    handlers.append(edit := lambda scene, _: scene.frame_current == 10 and move_a_key(obj))
    try:
        played = record(obj, [*range(1, 13), *FRAMES[3:]])[12:]
    finally:
        handlers.remove(edit)
    assert apart(played, fresh(obj)[3:]) < 1e-5


@pytest.mark.parametrize("unseen", ["while it is off", "by undoing"])
def test_soles_are_measured_again_when_their_mesh_has_changed(unseen, tmp_path):
    add_floor()
    obj = walker()
    if unseen == "by undoing":
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo_push()
        thicken_the_soles(obj)
        before = record(obj, FRAMES)
        bpy.ops.ed.undo_push()
        bpy.ops.ed.undo()
    else:
        before, obj.footfall.enabled = record(obj, FRAMES), False
        for edit in (joints, thicken_the_soles, joints):
            edit(obj)
        obj.footfall.enabled = True
    after = record(bpy.data.objects["Mannequin"], FRAMES)
    assert apart(after, before) > 0.02
    reopen(tmp_path / "edited.blend")
    assert apart(after, record(bpy.data.objects["Mannequin"], FRAMES)) < 1e-5


def test_a_script_that_poses_a_bone_between_frames_is_overruled():
    obj = walker()
    played = record(obj, range(20, 40))
    obj.pose.bones["thigh.L"].scale, obj.pose.bones["spine"].location = (2, 2, 2), (0.1, 0, 0)
    assert apart(record(obj, range(38, 40)), played[-2:]) < 1e-6


def test_editing_an_unrelated_object_plans_nothing_again():
    add_floor()
    obj, scene = walker(), bpy.context.scene
    record(obj, FRAMES)
    pose_cache = sys.modules[f"{extension.MODULE}.scene.live.registry"].pose_cache_of(obj, scene)
    plan, table = pose_cache.plan_cache.plan_at(1)[0], pose_cache.pose_at(FRAMES[-1])[0]
    bpy.ops.mesh.primitive_cube_add(location=(30, 30, 0))
    cube = bpy.context.object
    for edit in (
        lambda: setattr(cube.location, "x", 33),
        lambda: setattr(cube.data.vertices[0].co, "z", 2),
        lambda: key(cube, "location", {1: (30, 30, 0), 90: (30, 40, 0)}),
        bpy.ops.object.camera_add,
        lambda: bpy.data.objects.remove(cube),
    ):
        edit()
        bpy.context.view_layer.update()
        record(obj, FRAMES)
        assert pose_cache.plan_cache.plan_at(1)[0] is plan
        assert pose_cache.pose_at(FRAMES[-1])[0] is table
    assert (
        sys.modules[f"{extension.MODULE}.scene.live.registry"].pose_cache_of(obj, scene)
        is pose_cache
    )
    assert not bpy.data.objects["Plane"].is_property_set("footfall")


def test_only_so_many_poses_are_kept_and_the_rest_come_back_the_same(monkeypatch):
    monkeypatch.setattr(f"{extension.MODULE}.scene.motion.pose_cache.MAX_BLOCKS", 5)
    obj, frames = walker(), range(1, 1500, 50)
    bpy.context.scene.frame_end = 1500
    forwards = record(obj, frames)
    live = sys.modules[f"{extension.MODULE}.scene.live.registry"]
    assert len(live.pose_cache_of(obj, bpy.context.scene)._blocks) <= 5 + 24
    assert apart(record(obj, frames[::-1])[::-1], forwards) < 1e-5


def test_keyed_sliders_keep_the_feet_planted():
    bpy.context.scene.render.fps = 60
    obj = walker()
    key(obj.footfall.legs, "step_length", {1: 0.7, 200: 1.2})
    key(obj.footfall.legs, "step_width", {1: 2, 200: 1})
    assert_walks(obj)


class TestOwnAction:
    @pytest.fixture
    def obj(self):
        obj = send_ahead(add_mannequin())
        bones = obj.pose.bones
        key(bones["thigh.L"], "rotation_quaternion", {1: (0.9, 0.4, 0, 0)})
        key(bones["root"], "location", {1: (0, 0, 0), 50: (0, 2, 0)})
        key(bones["spine"], "scale", {1: (1.3,) * 3})
        key(bones["fingers.L"], "location", {1: (0, 0, 0), 51: (0.1, 0, 0)})
        bones["head"].rotation_quaternion = (0.9, 0, 0.3, 0)
        return obj

    def test_loses_the_limbs_and_keeps_the_fingers(self, obj):
        assert apart(record(set_up(obj), FRAMES), record(walker(), FRAMES)) < 1e-5
        posed = obj.evaluated_get(seek(26)).pose.bones
        assert posed["fingers.L"].location.x == pytest.approx(0.05)

    def test_still_loses_after_a_key_edit_and_on_opening(self, obj, tmp_path):
        expected = record(set_up(obj), [20])
        curves(obj).find('pose.bones["thigh.L"].rotation_quaternion').keyframe_points[0].co.y = 0.5
        assert apart(joints(obj), expected) < 1e-5
        reopen(tmp_path / "keyed.blend")
        assert apart(joints(bpy.data.objects["Mannequin"]), expected) < 1e-5

    @pytest.mark.parametrize("setting", ["enabled", "weight"])
    def test_comes_back_when_footfall_is_turned_off(self, obj, setting, tmp_path):
        found = record(obj, [30]), channels(obj)
        seek(1)
        record(set_up(obj), [5, 30])
        reopen(tmp_path / "live.blend")
        obj = bpy.data.objects["Mannequin"]
        setattr(obj.footfall, setting, False)
        assert apart(joints(obj), found[0]) < 1e-5
        assert apart(channels(obj), found[1]) < 1e-5

    @pytest.mark.parametrize("then", [joints, lambda obj: record(obj, [20])])
    def test_still_loses_when_a_path_is_sampled_again(self, obj, then):
        add_path(obj)
        expected = record(set_up(obj), [20])
        curves(obj).find('pose.bones["thigh.L"].rotation_quaternion').keyframe_points[0].co.y = 0.5
        assert apart(then(obj), expected) < 1e-5
        obj.footfall.enabled = False
        obj.footfall.enabled = True
        assert apart(then(obj), expected) < 1e-5

    def test_half_weight_stays_half(self, obj):
        set_up(obj).footfall.weight = 0.5
        first = record(obj, [30])
        assert apart(record(obj, [30] * 5), first) == 0


def test_a_copy_walks_its_own_journey():
    obj = walker()
    expected = record(obj, FRAMES)
    copy = obj.copy()
    copy.animation_data.action = obj.animation_data.action.copy()
    bpy.context.collection.objects.link(copy)
    move_a_key(copy)
    assert apart(record(copy, FRAMES), fresh(copy)) == 0
    assert apart(record(copy, FRAMES), expected) > 0.3
    bpy.data.objects.remove(copy)
    assert apart(record(obj, FRAMES), expected) == 0


def test_a_broken_character_does_not_stop_another_and_recovers():
    broken, sound = walker(), walker()
    expected = record(sound, FRAMES)
    broken.scale.z = 2
    assert apart(record(sound, FRAMES), expected) == 0
    broken.scale.z = 1
    assert apart(record(broken, FRAMES), expected) == 0


def test_sampling_a_constraint_leaves_nothing_in_the_file():
    obj = add_mannequin()
    add_path(obj)
    before = set(bpy.data.user_map())
    record(set_up(obj), FRAMES)
    assert set(bpy.data.user_map()) == before


def test_a_path_or_a_floor_is_followed_while_it_is_in_edit_mode():
    floor, obj = add_floor(), add_mannequin()
    path = add_path(obj)
    set_up(obj)
    for edited, move in ((path, (2, 0, 0)), (floor, (0, 0, 0.1))):
        before = record(obj, [50])
        select(edited)
        bpy.ops.object.mode_set(mode="EDIT")
        (bpy.ops.curve if edited is path else bpy.ops.mesh).select_all(action="SELECT")
        bpy.ops.transform.resize(value=(0.7, 1, 1))
        bpy.ops.transform.translate(value=move)
        during = joints(obj)
        bpy.ops.object.mode_set(mode="OBJECT")
        assert apart(during, before) > 0.05
        assert apart(during, fresh(obj, [50])) < 1e-5


def test_a_teleport_is_a_cut_and_each_side_is_planned_alone():
    obj, unbroken, later = add_mannequin(), walker(), add_mannequin()
    key(obj, "location", {1: (0, 0, 0), 61: (0, -2.6, 0), 62: (9, 0, 0), 362: (9, -13, 0)})
    key(later, "location", {62: (9, 0, 0), 362: (9, -13, 0)})
    set_up(later).footfall.start_frame = 62
    set_up(obj)
    assert apart(record(obj, range(40, 62)), record(unbroken, range(40, 62))) < 1e-4
    for each in (obj, later):  # it is counted from the Start Frame
        each.footfall.overlap.unevenness = 0
    assert apart(record(obj, range(62, 90)), record(later, range(62, 90))) < 1e-4
    assert obj.footfall.trouble() == []


@pytest.mark.parametrize("degrees", [0, 50, 90, -135, 180])
def test_on_the_spot_gives_the_same_gait_as_real_travel(degrees):
    on_the_spot, travelling = set_up(add_mannequin()), add_mannequin()
    on_the_spot.footfall.movement.simulated_speed = 0.8
    on_the_spot.footfall.movement.move_direction = angle = np.radians(degrees)
    key(travelling, "location", {1: (0, 0, 0), 601: (-16 * np.sin(angle), -16 * np.cos(angle), 0)})
    set_up(travelling).footfall.facing = "OBJECT"
    for frame in FRAMES:
        seek(frame)
        assert apart(channels(on_the_spot), channels(travelling)) < 1e-3


def test_a_teleport_on_every_frame_still_gives_a_standing_pose():
    obj = add_mannequin()
    key(obj, "location", {frame: (3 * (frame % 2), frame**2 % 7, 0) for frame in range(1, 9)})
    hips = record(set_up(obj), [*range(1, 12), 4.5])[:, 0]
    assert hips[:, 2] == pytest.approx(0.9, abs=0.05)


def test_the_overridden_action_is_named():
    obj = walker()
    assert status(obj).animation.overridden == []
    key(obj.pose.bones["head"], "rotation_quaternion", {1: (1, 0, 0, 0)})
    obj.animation_data.action.name = "Wave"
    seek(2)
    assert status(obj).animation.overridden == ["Wave"]
    obj.animation_data.action.name = "Nod"
    seek(3)
    assert status(obj).animation.overridden == ["Nod"]


def test_a_frame_past_the_limit_is_named_and_going_back_recovers():
    obj = walker()
    expected = record(obj, [30])
    seek(900_000)
    assert "Move its Start Frame nearer" in status(obj).error
    assert apart(record(obj, [30]), expected) == 0
    assert not status(obj).error


@pytest.mark.parametrize("journey", [send_ahead, add_path])
def test_blender_survives_a_scene_edit_that_comes_with_sampling(journey):
    obj = add_mannequin()
    obj.children[0].modifiers.new("Smooth", "SMOOTH")
    journey(obj)
    expected = record(set_up(obj), [1])
    for then in (joints, lambda obj: record(obj, [1])):
        bpy.context.scene.render.use_lock_interface ^= True
        obj.footfall.enabled = False
        obj.footfall.enabled = True
        then(obj)
        obj.update_tag()
        assert apart(joints(obj), expected) < 1e-6
