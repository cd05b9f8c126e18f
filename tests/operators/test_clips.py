from math import radians

import bpy
import numpy as np
import pytest
from baking import clip_list, matrices, ops, play, state, travelling, without_root, yaws
from contact import assert_no_slip
from stage import JOINTS, add_mannequin, apart, curves, record, set_up, soles

pytestmark = pytest.mark.usefixtures("blender")
COMPASS = ("F", "FR", "R", "BR", "B", "BL", "L", "FL")


def length(obj):
    first, last = obj.animation_data.action.frame_range
    return round(last - first)


def against_root(obj, clip):
    joints = play(obj, clip)
    root = np.linalg.inv(matrices(obj, range(1, clip["frames"] + 2), "root"))
    return np.einsum("tij,tbj->tbi", root[:, :3, :3], joints) + root[:, None, :3, 3]


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        ("Neutral", {}),
        ("Neutral", {"speed": 0, "idle_seconds": 3}),
        ("Zombie", {"speed": 0.7, "strides": 3}),
        ("Limp", {"speed": 3.1, "direction": radians(135)}),
        ("Horror", {"smoothing": "MEDIUM"}),
    ],
)
def test_a_cycle_closes_in_pose_and_velocity(preset, options):
    obj = set_up(add_mannequin())
    ops.apply_preset(preset=preset)
    obj.footfall.variation.drift = obj.footfall.variation.jitter = 0.7
    ops.bake_cycle(**options)
    frames = length(obj)
    joints = record(obj, range(1, frames + 4))
    assert apart(joints[frames], joints[0]) < 1e-5
    assert apart(joints[frames + 2], joints[2]) < 1e-5
    # The left foot lands on the seam, which is a jolt of its own.
    jolts = np.abs(np.diff(joints[:, :6], 2, axis=0)).max((1, 2))
    assert jolts[frames - 1] <= 1.3 * np.delete(jolts, frames - 1).max()
    assert np.ptp(joints[:, 0], axis=0).max() > 0.002


@pytest.mark.parametrize("root", [True, False])
def test_a_straight_loop_has_a_constant_root_velocity_and_walks_on_when_repeated(root):
    obj = set_up(add_mannequin() if root else without_root(add_mannequin()))
    obj.footfall.movement.simulated_speed = 1.17
    ops.bake_cycle(root_motion="SMOOTH")
    frames = range(1, 3 * length(obj))
    places = matrices(obj, frames, "root" if root else None)[:, :3, 3]
    assert apart(np.diff(places, axis=0) * 30, (0, -1.17, 0)) < 1e-4
    assert_no_slip(soles(obj, frames))
    assert [(m.name, m.frame) for m in obj.animation_data.action.pose_markers][0] == ("Foot_L", 1)  # noqa: RUF015


def test_four_quarter_circles_close():
    obj = set_up(add_mannequin())
    ops.bake_cycle(turn=radians(90), root_motion="SMOOTH")
    first, last = matrices(obj, [1, length(obj) + 1], "root")
    lap = last @ np.linalg.inv(first)
    assert np.linalg.norm(lap[:3, 3]) > 1
    assert apart(np.linalg.matrix_power(lap, 4), np.eye(4)) < 1e-5


def test_a_clip_set_holds_its_speeds_and_angles_and_its_clips_meet():
    obj = set_up(add_mannequin())
    ops.bake_clip_set(walk_speed=1.11, run_speed=3.3, turn_angles="45° 120", idle_seconds=2)
    clips = clip_list(obj)
    assert len(clips) == 1 + 2 * 10 + 4
    for gait, speed in (("Walk", 1.11), ("Run", 3.3)):
        assert len({clips[f"{gait}_{way}"]["frames"] for way in COMPASS}) == 1
        for eighth, way in enumerate(COMPASS):
            clip = clips[f"{gait}_{way}"]
            ops.play_clip(action=clip["name"])
            first, last = matrices(obj, [1, clip["frames"] + 1], "root")[:, :2, 3]
            wanted = -speed * 1j * np.exp(-1j * radians(45 * eighth))
            assert abs(complex(*(last - first)) / clip["seconds"] - wanted) < 1e-4
            assert clip["speed"] == pytest.approx(speed, abs=1e-5)
            assert clip["direction"] % 360 == pytest.approx(45 * eighth, abs=1e-3)
            heights = soles(obj, [-1, 1, 3])[0][..., 2].min(1)
            assert heights[0] > 0.001 > heights[1:].max()
            assert clip["contacts"]["left"][0][0] == 0

    loops = {name: against_root(obj, clips[name]) for name in ("Idle", "Walk_F", "Run_F")}
    meetings = {f"Turn_{side}{angle}": ("Idle", "Idle") for side in "LR" for angle in (45, 120)}
    for gait in ("Walk", "Run"):
        meetings |= {f"{gait}_Start": ("Idle", f"{gait}_F"), f"{gait}_Stop": (f"{gait}_F", "Idle")}
    for name, (before, after) in meetings.items():
        joints, frames = against_root(obj, clips[name]), range(1, clips[name]["frames"] + 2)
        assert apart(joints[:2], loops[before][:2]) < 2e-5
        assert apart(joints[-2:], loops[after][-2:]) < 2e-5
        assert_no_slip(soles(obj, frames))
        lowest = min(loops[each][:, 0, 2].min() for each in (before, after))
        assert joints[:, 0, 2].min() > lowest - (0.11 if "Run" in name else 0.07)
        turned = np.degrees(yaws(matrices(obj, frames, "root")))
        wanted = float(name[6:]) * (1 if name[5] == "R" else -1) if "Turn" in name else 0
        assert turned[0] - turned[-1] == pytest.approx(wanted, abs=1e-3)
        assert clips[name]["turn"] == pytest.approx(wanted, abs=1e-3)


def test_the_scenes_ground_targets_and_journey_are_ignored():
    plain = set_up(add_mannequin())
    ops.bake_cycle()
    expected = record(plain, range(1, 30))
    bpy.ops.mesh.primitive_plane_add(size=40, rotation=(-0.2, 0.1, 0))
    slope, obj = bpy.context.object, set_up(travelling())
    obj.footfall.targets.look_at = obj.footfall.targets.left_hand = slope
    bpy.context.scene.frame_set(33)
    ops.bake_cycle()
    assert apart(record(obj, range(1, 30)), expected) < 2e-5


def test_a_control_rig_gets_the_same_cycle(rig):
    set_up(rig).pose.bones["root"].location = 1, 2, 0
    ops.bake_cycle(root_motion="SMOOTH")
    feet = record(rig, range(1, length(rig) + 2), ("DEF-toe.L",))[:, 0]
    assert feet[-1] - feet[0] == pytest.approx((0, -1.3 * length(rig) / 30, 0), abs=1e-4)
    assert np.ptp(feet[6:12], axis=0).max() < 0.001


def test_baking_a_set_again_replaces_it_but_not_an_edited_list():
    obj = set_up(add_mannequin())
    small = {"run_speed": 0, "directions": "1", "turn_angles": "", "idle_seconds": 1}
    for _ in range(2):
        ops.bake_clip_set(**small)
    assert (len(bpy.data.actions), len(bpy.data.texts)) == (4, 1)
    obj.footfall_bake.clip_list.write("mine")
    ops.bake_clip_set(**small)
    assert len(bpy.data.texts) == 2


def test_keyed_fingers_are_held_so_that_the_loop_closes():
    obj = add_mannequin()
    for frame in (1, 20):
        obj.pose.bones["fingers.L"].location.x = frame / 100
        obj.pose.bones["fingers.L"].keyframe_insert("location", frame=frame)
    set_up(obj)
    ops.bake_cycle()
    points = curves(obj).find('pose.bones["fingers.L"].location').keyframe_points
    assert [point.co.y for point in points] == pytest.approx([0.01])
    assert apart(*record(obj, [1, length(obj) + 1], (*JOINTS, "fingers.L"))) < 1e-5


@pytest.mark.parametrize(
    ("operator", "options", "message"),
    [
        ("bake_clip_set", {"turn_angles": "90, left"}, "is not a list of turns"),
        ("bake_clip_set", {"turn_angles": "nan"}, "is not a list of turns"),
        ("bake_clip_set", {"run_speed": 0.001}, "takes no steady steps"),
        ("bake_cycle", {"speed": 0.004}, "takes no steady steps"),
    ],
)
def test_what_cannot_be_made_is_refused_and_nothing_changes(operator, options, message):
    obj = set_up(add_mannequin())
    was = state(obj)
    with pytest.raises(RuntimeError, match=message):
        getattr(ops, operator)(**options)
    assert state(obj) == was


def small_set(**options):
    ops.bake_clip_set(
        run_speed=0,
        directions="1",
        starts_and_stops=False,
        turn_angles="",
        idle_seconds=1,
        **options,
    )
    return sorted(each.name.removesuffix("_RootMotionSmooth") for each in bpy.data.actions)


def test_a_set_replaces_only_one_that_was_made_from_the_same_settings():
    own = set_up(add_mannequin()).footfall
    upright = small_set()
    assert small_set() == upright == ["Mannequin_Idle", "Mannequin_Walk_F"]
    own.movement.crouch = 1
    both = [upright[0], "Mannequin_Set2_Idle", "Mannequin_Set2_Walk_F", upright[1]]
    assert small_set() == small_set() == both
    own.movement.crouch = 0
    assert small_set() == both
    assert sorted(bpy.data.texts.keys()) == ["Mannequin.clips.json", "Mannequin_Set2.clips.json"]
    assert "Mannequin_Set3_Walk_F" in small_set(walk_speed=0.9)


def test_a_set_has_the_name_that_it_is_given():
    own = set_up(add_mannequin()).footfall
    assert small_set(set_name="Crouch") == ["Mannequin_Crouch_Idle", "Mannequin_Crouch_Walk_F"]
    own.movement.crouch = 1
    assert len(names := small_set(set_name="Crouch")) == 4
    assert "Mannequin_Crouch2_Idle" in names
