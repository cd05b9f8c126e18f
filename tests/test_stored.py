"""What earlier releases saved still opens whole."""

import json

import bpy
import numpy as np
import pytest
from footfall.core.settings import BY_PATH
from stage import apart, curves, record, select, walker
from tooling.environment import ROOT

pytestmark = pytest.mark.usefixtures("blender")
STORED = ROOT / "tests" / "stored"
# The head, the left hand and the right foot at frame 40, in the release that saved the file.
AS_SAVED = [[0.0168, -1.8394, 1.5072], [0.2433, -1.7383, 0.8508], [-0.0791, -1.3731, 0.2414]]
# The head, the left hand and the left foot: in a jump, at a stop, and landing on a pin.
DIRECTED = {
    45: [[-0.0466, -1.1874, 1.7531], [0.4024, -1.0379, 1.155], [-0.0341, -0.7491, 0.4607]],
    95: [[0.13, -2.8704, 1.5145], [0.3143, -2.2169, 1.2354], [0.1505, -2.7562, 0.077]],
    128: [[0.1714, -2.9932, 1.5027], [0.3285, -2.3139, 1.2382], [0.2182, -2.798, 0.1176]],
}


def assert_as_saved(joints, saved, foot=0.001):
    """The last joint is a foot. Above the hips, the natural motion has more life than it had."""
    assert apart(joints[:, -1], np.array(saved)[:, -1]) < foot
    assert apart(joints, saved) < 0.1


def open_shot():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "shot-1.blend"), load_ui=False)
    return bpy.data.objects


def test_a_character_of_format_1_keeps_its_settings_keys_roles_and_walk():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "character-1.blend"), load_ui=False)
    obj = bpy.data.objects["Mannequin"]
    own = obj.footfall
    values = own.legs.step_height, own.torso.lean, own.head.steadiness, own.ground.max_step
    assert values == pytest.approx((1.5, 0.2, 0.5, 0.3))
    assert (own.roles["toes.R"].bone, own.roles["toes.R"].by_hand) == ("", True)
    assert len(curves(obj).find("footfall.arms.elbow_bend").keyframe_points) == 2
    assert_as_saved(record(obj, [40], ["head", "hand.L", "foot.R"]), [AS_SAVED])
    select(obj)
    assert bpy.ops.footfall.apply_preset(preset="Robot") == {"FINISHED"}


def test_a_directed_walk_of_format_1_keeps_its_path_cues_styles_and_targets():
    objects = open_shot()
    obj, pin = objects["Walker"], objects["Walker Pin Left"].footfall.pin
    own, path = obj.footfall, obj.footfall.path
    assert (path.curve, path.guide) == (objects["Route"], objects["Walker Guide"])
    assert (path.speed, path.lane) == pytest.approx((1.2, 0.1))
    assert [(each.marker.name, each.seconds) for each in path.stops] == [("Stop", 0.5)]
    assert [(each.frame, round(each.height, 3)) for each in own.jumps] == [(40, 0.2)]
    assert (pin.character, pin.foot, round(pin.frame)) == (obj, "LEFT", 133)
    assert (own.targets.look_at, own.targets.left_hand) == (objects["Sight"], objects["Rail"])
    assert own.style_mix(100)["tired"]["weight"] == pytest.approx(0.8)
    walked = record(obj, DIRECTED, ["head", "hand.L", "foot.L"])
    assert_as_saved(walked, list(DIRECTED.values()), foot=0.03)
    select(obj)
    bpy.ops.footfall.remove_stop(index=0)
    assert "Stop" not in objects


def test_a_bake_of_format_1_plays_lists_its_clips_and_goes_back(tmp_path):
    obj = open_shot()["Baked"]
    own = obj.footfall_bake
    assert [
        (each.action.name.removesuffix("_RootMotionSmooth"), each.export) for each in own.clips
    ] == [("Baked_Idle", False), ("Baked_Walk_F", False), ("Baked", True)]
    assert len(json.loads(own.clip_list.as_string())["clips"]) == 2
    assert apart(record(obj, [15], ["foot.R"]), [-3.056, -0.917, 0.1129]) < 0.001
    select(obj)
    own.clips[1].export = True
    bpy.ops.footfall.export(filepath=str(tmp_path / "baked.glb"))
    walk, _ = json.loads((tmp_path / "baked.glb.json").read_text("utf-8"))["clips"]
    assert (walk["loop"], walk["frames"], walk["speed"]) == (True, 31, 1.3)
    actions = sorted(bpy.data.actions.keys())
    bpy.ops.footfall.bake(frame_end=20, root_motion="SMOOTH")
    assert sorted(bpy.data.actions.keys()) == actions  # its checksum still says it is unedited
    bpy.ops.footfall.back_to_live()
    assert (obj.animation_data.action.name, obj.footfall.enabled) == ("Journey", True)
    obj.footfall.enabled = False
    assert obj.pose.bones["head"].rotation_quaternion[:] == pytest.approx((0.8, 0, 0.6, 0))


def test_a_character_saved_before_bones_were_listed_follows_a_rename():
    obj = open_shot()["Walker"]
    obj.data.bones["foot.L"].name = "paw"
    assert apart(record(obj, [45], ["paw"]), DIRECTED[45][2]) < 0.03


# The left hand and the right foot at frame 50.
KEYED = {
    (1, "Sidestepper"): [[1.0147, -0.0415, 0.8806], [0.6296, 0.0226, 0.0964]],
    (2, "Sidestepper"): [[0.7048, 0.1971, 0.8567], [0.5684, -0.0645, 0.083]],
    **dict.fromkeys(
        [(1, "Early"), (2, "Early")], ([4.2278, -2.6752, 0.902], [3.9425, -2.5822, 0.0827])
    ),
}


@pytest.mark.parametrize(("version", "name"), KEYED)
@pytest.mark.parametrize("linked", [False, True])
def test_still_rotation_keys_and_early_keys_walk_as_they_were_saved(version, name, linked):
    with bpy.data.libraries.load(str(STORED / f"keyed-{version}.blend"), link=linked) as (_, taken):
        taken.objects = [name]
    bpy.context.collection.objects.link(obj := taken.objects[0])
    foot = 0.07 if (version, name) == (1, "Sidestepper") else 0.001  # it is in mid-swing
    assert_as_saved(record(obj, [50], ["hand.L", "foot.R"]), [KEYED[version, name]], foot)
    assert obj.footfall.format == 3


def test_a_robot_of_format_2_stays_a_machine_and_a_person_comes_to_life():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "idle-2.blend"), load_ui=False)
    robot, person = (
        record(bpy.data.objects[name], range(1, 400, 20)) for name in ("Robot", "Person")
    )
    assert np.ptp(robot, axis=0).max() < 1e-6 < 0.05 < np.ptp(person, axis=0).max()
    select(obj := bpy.data.objects["Robot"])
    migrated = [obj.footfall.path_resolve(path) for path in BY_PATH]
    bpy.ops.footfall.apply_preset(preset="Robot")
    obj.footfall.movement.simulated_speed = 0
    assert [obj.footfall.path_resolve(path) for path in BY_PATH] == migrated


def test_a_character_of_format_3_that_only_glances_keeps_its_settings():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "idle-3.blend"), load_ui=False)
    record(obj := bpy.data.objects["Watcher"], [2])
    own = obj.footfall
    assert (own.idle.liveliness, own.idle.glances, own.balance.lean, own.overlap.hands) == (
        1,
        1.5,
        0.5,
        2,
    )


def test_a_named_set_of_format_2_is_known_by_its_settings():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "keyed-2.blend"), load_ui=False)
    select(obj := bpy.data.objects["Gamer"])
    only_walks = {"run_speed": 0, "directions": "1", "starts_and_stops": False, "turn_angles": ""}
    bpy.ops.footfall.bake_clip_set(set_name="Calm", idle_seconds=0.5, **only_walks)
    assert [each.action.name.split("_")[1] for each in obj.footfall_bake.clips] == ["Calm"] * 2


@pytest.mark.parametrize("version", [1, 3])
def test_a_setting_that_was_saved_at_its_default_keeps_that_value(version):
    saved = json.loads((STORED / f"defaults-{version}.json").read_text("utf-8"))
    assert {path: BY_PATH[path].default for path in saved} == pytest.approx(saved)


def test_files_of_version_1_load():
    own = walker().footfall
    bpy.ops.footfall.load_roles(filepath=str(STORED / "roles-1.json"))
    bpy.ops.footfall.load_preset(filepath=str(STORED / "preset-1.json"))
    bpy.ops.footfall.load_styles(filepath=str(STORED / "styles-1.json"))
    assert (own.roles["toes.R"].bone, own.legs.step_height) == ("", 2.5)
    assert (own.styles["gloomy"].shape, own.styles["gloomy"].head_shape) == ("SMOOTH", "EASE_OUT")
