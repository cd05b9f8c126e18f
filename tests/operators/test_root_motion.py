import bpy
import numpy as np
import pytest
from baking import (
    JOURNEYS,
    curve_values,
    matrices,
    on_a_circle,
    ops,
    state,
    travelling,
    without_root,
    yaws,
)
from contact import assert_no_slip
from mathutils import Euler, Vector
from stage import add_mannequin, apart, curves, key, record, select, send_ahead, set_up, soles

pytestmark = pytest.mark.usefixtures("blender")
FRAMES = range(1, 61)
SPEED, DISTANCE = '["RootMotion_Speed"]', '["RootMotion_Distance"]'


def root_of(obj, frames=FRAMES):
    return matrices(obj, frames, "root" if "root" in obj.pose.bones else None)


def markers(obj, name):
    return [each.frame for each in obj.animation_data.action.pose_markers if each.name == name]


@pytest.mark.parametrize("journey", JOURNEYS)
@pytest.mark.parametrize("root", [True, False])
def test_the_travel_is_applied_once_wherever_it_came_from(journey, root):
    obj = set_up(travelling(journey, root))
    live, path = record(obj, FRAMES), matrices(obj, FRAMES)[:, :3, 3]
    ops.bake(root_motion="SMOOTH")
    assert apart(record(obj, FRAMES), live) < 2e-5
    assert apart(root_of(obj)[:, :3, 3], path) < 2e-5
    if root:
        assert np.ptp(matrices(obj, FRAMES), axis=0).max() < 1e-5


@pytest.mark.parametrize("root", [True, False])
def test_an_exact_root_is_under_the_hips_and_an_in_place_one_stays(root):
    obj = set_up(travelling(root=root))
    live = record(obj, FRAMES)
    ops.bake(root_motion="EXACT", also={"IN_PLACE", "SMOOTH", "OBJECT"})
    assert obj.animation_data.action.name == "Mannequin_RootMotion"
    assert apart(root_of(obj)[:, :2, 3], live[:, 0, :2]) < 1e-5
    assert np.ptp(root_of(obj)[:, 2, 3]) < 1e-6
    for name in ("RootMotion", "RootMotionSmooth", "Footfall"):
        obj.animation_data.action = bpy.data.actions[f"Mannequin_{name}"]
        assert apart(record(obj, FRAMES), live) < 2e-5
    obj.animation_data.action = bpy.data.actions["Mannequin_InPlace"]
    assert np.ptp(root_of(obj), axis=0).max() < 1e-5
    sway, _, bob = np.ptp(record(obj, FRAMES)[:, 0], axis=0)
    assert 0.02 < sway < 0.1
    assert bob == pytest.approx(np.ptp(live[:, 0, 2]), abs=1e-5)
    assert apart(curve_values(obj, SPEED, FRAMES), 1.2) < 0.002
    assert curve_values(obj, DISTANCE, [60]) == pytest.approx(1.2 * 59 / 30, abs=0.002)


def test_the_more_smoothing_the_less_sway_and_the_journey_has_none():
    obj, sways = set_up(travelling(send_ahead, frames=120)), []
    for options in ("LIGHT", "MEDIUM", "STRONG", 16, "AUTO"):
        ops.bake(root_motion="SMOOTH", **{"sigma" if options == 16 else "smoothing": options})
        sways.append(np.ptp(root_of(obj, range(45, 76))[:, 0, 3]))
    assert sways == sorted(sways, reverse=True)
    assert sways[0] > 0.02
    assert np.ptp(np.diff(root_of(obj)[:, :3, 3], axis=0), axis=0).max() < 1e-5


@pytest.mark.parametrize("root", [True, False])
def test_the_options_move_the_start_and_keep_the_turn_off_the_root(root):
    obj = travelling(root=root)
    obj.delta_location = 3, 4, 1
    live = record(set_up(obj), FRAMES)
    ops.bake(root_motion="SMOOTH", start_at_origin=True, transfer_yaw=False)
    assert apart(root_of(obj)[0, :3, 3], 0) < 1e-5
    assert np.ptp(yaws(root_of(obj))) < 1e-5
    assert np.ptp(record(obj, FRAMES) - live, axis=(0, 1)).max() < 2e-5
    ops.bake(root_motion="SMOOTH")
    assert np.ptp(yaws(root_of(obj))) == pytest.approx(0.6 * 59 / 30, abs=1e-3)


def test_a_climb_is_reported_when_left_off_the_root_and_carried_when_asked(capfd):
    bpy.ops.mesh.primitive_plane_add(size=40, rotation=(-0.2, 0, 0))
    obj = set_up(travelling(send_ahead))
    live = record(obj, FRAMES)
    ops.bake(root_motion="SMOOTH")
    said = capfd.readouterr().out
    assert "at an average of 1.30 m/s" in said
    assert "0.52 m, which was left off the root" in said
    assert np.ptp(root_of(obj)[:, 2, 3]) < 1e-6
    ops.bake(root_motion="SMOOTH", transfer_vertical=True)
    assert "left off" not in capfd.readouterr().out
    places = root_of(obj)[:, :3, 3]
    assert apart(places[:, 2], -places[:, 1] * np.tan(0.2)) < 0.003
    assert apart(record(obj, FRAMES), live) < 2e-5


def test_a_jump_goes_on_the_root_when_asked(capfd):
    obj = set_up(travelling(send_ahead))
    ops.add_jump(frame=30, height=0.4)
    live = record(obj, FRAMES)
    ops.bake(root_motion="SMOOTH")
    assert "left off the root" in capfd.readouterr().out
    ops.bake(root_motion="SMOOTH", transfer_vertical=True)
    heights = root_of(obj)[:, 2, 3]
    assert heights.max() == pytest.approx(0.4, abs=0.1)
    assert apart(heights[[0, -1]], 0) < 1e-3
    assert apart(record(obj, FRAMES), live) < 2e-5


def test_the_root_rides_a_deck_that_rises_and_turns():
    bpy.ops.mesh.primitive_plane_add(size=6)
    deck = bpy.context.object
    key(deck, "location", {1: (0, 0, 0), 301: (5, 0, 3)})
    key(deck, "rotation_euler", {1: (0, 0, 0), 301: (0, 0, 3)})
    obj = add_mannequin()
    obj.parent, obj.location.x = deck, 1
    live, carried = record(set_up(obj), FRAMES), matrices(obj, FRAMES)
    ops.bake(frame_end=60, root_motion="SMOOTH", transfer_vertical=True)
    assert apart(record(obj, FRAMES), live) < 2e-5
    assert apart(root_of(obj)[:, :3, 3], carried[:, :3, 3]) < 0.002
    assert np.ptp(yaws(root_of(obj)) - yaws(carried)) < 0.002


def test_markers_are_where_the_soles_come_down():
    obj = set_up(travelling(send_ahead, frames=90))
    ops.bake(root_motion="SMOOTH")
    for name, sole in zip(("Foot_L", "Foot_R"), soles(obj, range(1, 91)), strict=True):
        down = sole[..., 2].min(1) < 0.001
        landings = np.flatnonzero(down[1:] & ~down[:-1]) + 2
        assert apart([each for each in markers(obj, name) if each > 1], landings) <= 1


def test_a_walk_on_the_spot_is_given_its_simulated_travel():
    obj = set_up(travelling(lambda _obj: None))
    ops.bake(root_motion="SMOOTH")
    assert root_of(obj)[-1, 1, 3] == pytest.approx(-1.3 * 59 / 30, abs=0.002)


def test_a_teleport_adds_nothing_to_the_speed():
    obj = add_mannequin()
    key(obj, "location", {1: (0, 0, 0), 31: (0, -1, 0), 32: (9, 0, 0), 332: (9, -10, 0)})
    live = record(set_up(obj), FRAMES)
    ops.bake(frame_end=60, root_motion="SMOOTH", smoothing="STRONG")
    assert apart(curve_values(obj, SPEED, FRAMES), 1) < 1e-3
    assert apart(record(obj, FRAMES), live) < 2e-5
    assert apart(root_of(obj)[:, :2, 3], live[:, 0, :2]) < 0.1


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ", "ZXY", "AXIS_ANGLE"])
def test_rotations_stay_continuous_through_many_turns(mode):
    obj = add_mannequin()
    obj.pose.bones["root"].rotation_mode = mode
    set_up(on_a_circle(obj, radius=0.6, speed=0.9, frames=500))
    ops.bake(frame_end=400, root_motion="SMOOTH")
    scene, turns = bpy.context.scene, []
    for frame in np.arange(1, 400, 0.5):
        scene.frame_set(int(frame), subframe=frame % 1)
        turns.append(np.array(obj.pose.bones["root"].matrix))
    assert apart(np.diff(yaws(np.array(turns))), 0.025) < 0.002


def test_odd_bones_stay_where_they_were():
    obj = add_mannequin()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = obj.data.edit_bones
    for name in ("top", "loose"):
        bones.new(name).tail = 0.1, 0.1, 0.2
    bones["loose"].use_deform, bones["root"].parent = False, bones["top"]
    bones["hips"].use_local_location = bones["head"].use_inherit_rotation = False
    bpy.ops.object.mode_set(mode="OBJECT")
    key(obj.pose.bones["loose"], "location", {1: (0, 0, 0), 60: (1, 0, 0)})
    set_up(on_a_circle(obj))
    obj.footfall.roles["root"].bone = "root"
    live = [matrices(obj, FRAMES[::7], name) for name in ("hips", "head", "loose")]
    ops.bake(frame_end=60, root_motion="EXACT")
    assert apart([matrices(obj, FRAMES[::7], n) for n in ("hips", "head", "loose")], live) < 2e-5


@pytest.mark.parametrize(
    "switches", [{}, {"IK_FK": 1.0, "FK_limb_follow": 1.0}, {"IK_parent": 0, "torso_parent": 0}]
)
def test_a_control_rigs_root_control_takes_the_travel(rig, switches):
    for bone in rig.pose.bones:
        for name in switches.keys() & bone.keys():
            bone[name] = switches[name]
    key(rig.pose.bones["root"], "location", {1: (0, 0, 0), 300: (2, 0, 0)})
    frames, names = range(1, 31, 4), ("DEF-spine", "DEF-foot.L", "DEF-hand.R", "DEF-spine.006")
    live = record(set_up(on_a_circle(rig)), frames, names)
    ops.bake(frame_end=30, root_motion="EXACT")
    assert apart(record(rig, frames, names), live) < 1e-4
    assert apart(root_of(rig, frames)[:, :2, 3], live[:, 0, :2]) < 1e-4


@pytest.mark.parametrize("holder", ["root", "hand.L"])
def test_a_prop_held_by_child_of_does_not_travel_twice(holder, capfd):
    obj = add_mannequin()
    bpy.ops.object.mode_set(mode="EDIT")
    prop = obj.data.edit_bones.new("prop")
    prop.head, prop.tail, prop.use_deform = (0.5, 0, 1), (0.5, 0, 1.2), False
    bpy.ops.object.mode_set(mode="OBJECT")
    hold = obj.pose.bones["prop"].constraints.new("CHILD_OF")
    hold.target, hold.subtarget = obj, holder
    bpy.context.view_layer.update()
    live = matrices(set_up(on_a_circle(obj)), FRAMES[::7], "prop")
    ops.bake(frame_end=60, root_motion="EXACT")
    assert apart(matrices(obj, FRAMES[::7], "prop"), live) < 2e-5
    assert "partial influence" not in capfd.readouterr().out
    hold.influence = 0.5
    ops.bake(frame_end=60, root_motion="EXACT")
    assert ('partial influence on "prop"' in capfd.readouterr().out) == (holder == "root")


def test_an_added_root_bone_changes_no_pose_and_takes_the_travel():
    obj = set_up(travelling(root=False))
    live = record(obj, FRAMES)
    ops.add_root_bone()
    assert obj.footfall.roles["root"].bone == obj.data.bones["hips"].parent.name == "root"
    assert apart(record(obj, FRAMES), live) < 2e-5
    with pytest.raises(RuntimeError, match="already has a root bone"):
        ops.add_root_bone()
    ops.bake(root_motion="SMOOTH")
    assert np.ptp(matrices(obj, FRAMES), axis=0).max() < 1e-5


class TestConvert:
    @staticmethod
    def capture(root):
        """An armature that was never set up, with an action whose travel is in the hips."""
        actor = set_up(travelling(frames=90))
        ops.bake(root_motion="EXACT")
        landings, frames = markers(actor, "Foot_L"), range(1, 91)
        hips = matrices(actor, frames, "hips")
        action = actor.animation_data.action.copy()
        action.name = "Capture"
        del action["footfall"]
        for marker in list(action.pose_markers):
            action.pose_markers.remove(marker)
        obj = add_mannequin() if root else without_root(add_mannequin())
        obj.animation_data_create().action = action
        obj.animation_data.action_slot = action.slots[0]
        for curve in [c for c in curves(obj) if "pose" not in c.data_path or "root" in c.data_path]:
            curves(obj).remove(curve)
        for frame, matrix in zip(frames, hips, strict=True):
            obj.pose.bones["hips"].matrix = matrix.T.tolist()
            for path in ("location", "rotation_quaternion"):
                obj.pose.bones["hips"].keyframe_insert(path, frame=frame)
        select(obj)
        return obj, landings

    @pytest.mark.parametrize("root", [True, False])
    def test_it_gets_root_motion_contacts_and_a_true_speed(self, root):
        obj, landings = self.capture(root)
        before, was = record(obj, FRAMES), state(obj)
        ops.convert_action(root_motion="SMOOTH", also={"IN_PLACE"})
        assert obj.animation_data.action.name == "Capture_RootMotionSmooth"
        assert apart(record(obj, FRAMES), before) < 2e-5
        assert 0.002 < apart(root_of(obj)[:, :2, 3], before[:, 0, :2]) < 0.05
        assert apart(root_of(obj)[:, 2, 3], 0) < 1e-3
        assert curve_values(obj, DISTANCE, [90]) == pytest.approx(1.2 * 89 / 30, rel=0.015)
        assert apart(markers(obj, "Foot_L")[-2:], landings[-2:]) <= 3
        ops.play_clip(action="Capture_InPlace")
        assert np.ptp(record(obj, FRAMES)[:, 0], axis=0).max() < 0.06
        ops.back_to_live()
        assert state(obj) | {"data": 0} == was | {"data": 0}

    def test_with_nothing_to_convert_it_says_so(self):
        add_mannequin()
        with pytest.raises(RuntimeError, match="has no action to convert"):
            ops.convert_action()
        with pytest.raises(RuntimeError, match='no action called "Jump"'):
            ops.convert_action(action="Jump")


def capture(obj, pitch=0.0, roll=0.0):
    """Its hips go 3 m ahead in 60 frames, and turn over by so much on the way."""
    hips = obj.pose.bones["hips"]
    axes = hips.bone.matrix_local.to_3x3()
    for frame in range(1, 62):
        share = np.clip((frame - 15) / 30, 0, 1)
        turn = Euler((pitch * share, roll * share + 0.05 * np.sin(frame / 4), 0)).to_matrix()
        hips.rotation_quaternion = (axes.inverted() @ turn @ axes).to_quaternion()
        hips.location = axes.inverted() @ Vector((0, (1 - frame) / 20, 0))
        for path in ("location", "rotation_quaternion"):
            hips.keyframe_insert(path, frame=frame)
    return obj


@pytest.mark.parametrize("turn", [{"pitch": 2 * np.pi}, {"pitch": -4 * np.pi}, {"roll": 2 * np.pi}])
@pytest.mark.parametrize("mode", ["EXACT", "SMOOTH"])
def test_a_roll_or_a_cartwheel_does_not_spin_the_root(turn, mode):
    before = record(obj := capture(add_mannequin(), **turn), range(1, 62))
    ops.convert_action(root_motion=mode)
    across = matrices(obj, range(1, 62), "root")[:, :2, 0] @ (1, 1j)
    assert np.degrees(np.ptp(np.unwrap(np.angle(across)))) < 15
    assert apart(record(obj, range(1, 62)), before) < 1e-4


@pytest.mark.parametrize("rooted", [False, True])
@pytest.mark.parametrize("was_live", [False, True])
def test_a_converted_action_stays_as_the_journey_until_back_to_live(rooted, was_live):
    obj = capture(add_mannequin() if rooted else without_root(add_mannequin()))
    original = obj.animation_data.action
    if was_live:
        set_up(obj)
    ops.convert_action()
    ops.back_to_live()
    assert obj.animation_data.action == original
    ops.convert_action()
    converted = obj.animation_data.action
    set_up(obj)
    ops.set_layers(parts="LEGS")
    assert obj.animation_data.action == converted
    live = record(obj, [1, 61])
    assert live[0, 0, 1] - live[1, 0, 1] == pytest.approx(3, abs=0.1)
    assert_no_slip(soles(obj, np.arange(1, 50, 0.5).tolist()))
    ops.bake(frame_end=61, root_motion="SMOOTH")
    assert apart(record(obj, [1, 61]), live) < 1e-4
    ops.back_to_live()
    assert (obj.animation_data.action, original.use_fake_user) == (converted, True)
