"""Frame rates, odd ranges, remapped time, and journeys that no one could walk."""

import json
import re
from contextlib import nullcontext
from functools import partial

import bpy
import numpy as np
import pytest
from baking import ops
from routes import DOG_LEG, add_curve, on_path
from stage import (
    add_floor,
    add_mannequin,
    add_path,
    apart,
    curves,
    key,
    record,
    seek,
    send_ahead,
    set_up,
    status,
    walker,
)

pytestmark = pytest.mark.usefixtures("blender")


def eased_turn(obj, rate):
    places = {0: (0, 0, 0), 3 * rate: (1, -3, 0), 6 * rate: (5, -4, 0)}
    key(obj, "location", places, linear=False)
    key(obj.footfall.legs, "step_length", {0: 0.8, 6 * rate: 1.1}, linear=False)
    set_up(obj)


def drawn_path(obj, _rate=30):
    on_path(add_curve(DOG_LEG), obj)


def on_the_spot(obj, _rate):
    set_up(obj)


@pytest.mark.parametrize("journey", [eased_turn, drawn_path, on_the_spot])
def test_every_frame_rate_gives_the_same_pose_at_the_same_second(journey):
    scene, poses = bpy.context.scene, []
    scene.frame_start = 0
    for fps, base in ((60, 1), (24, 1), (30, 1.001)):
        scene.render.fps, scene.render.fps_base = fps, base
        journey(obj := add_mannequin(), fps / base)
        poses.append(record(obj, (np.arange(0.25, 7, 0.25) * fps / base).tolist()))
        obj.footfall.enabled = False
    assert apart(poses[1:], [poses[0]] * 2) < 0.005


def test_negative_frames_walk_and_bake_as_later_ones_do():
    expected = record(walker(), range(1, 120, 9))
    obj = add_mannequin()
    key(obj, "location", {-99: (0, 0, 0), 501: (0, -26, 0)})
    set_up(obj).footfall.start_frame = -99
    assert apart(record(obj, range(-99, 20, 9)), expected) < 1e-5
    between = record(obj, [-50.5])
    ops.bake(frame_start=-99, frame_end=20, root_motion="SMOOTH")
    assert apart(record(obj, range(-99, 20, 9)), expected) < 1e-4
    assert apart(record(obj, [-50.5]), between) < 0.005


@pytest.mark.parametrize("journey", [add_path, drawn_path])
def test_a_one_frame_scene_and_a_preview_range_change_no_pose(journey, tmp_path):
    scene, frames = bpy.context.scene, [400, 40, 120]
    journey(usual := add_mannequin())
    expected = record(set_up(usual), frames)
    usual.footfall.enabled = False
    scene.frame_start = scene.frame_end = 40
    scene.use_preview_range, scene.frame_preview_start, scene.frame_preview_end = True, -20, 500
    usual.footfall.enabled = True
    assert apart(record(usual, frames), expected) < 1e-5
    assert usual.footfall.trouble() == []
    ops.export(filepath=str(tmp_path / "one.glb"))
    for mode in ("OBJECT", "SMOOTH", "EXACT"):
        ops.bake(root_motion=mode)
        assert apart(record(usual, [40]), expected[1]) < 1e-4


@pytest.mark.parametrize(
    ("journey", "stretch"), [(send_ahead, 2.5), (add_path, 0.25), (drawn_path, 0.25)]
)
def test_remapped_time_plays_bakes_and_exports_the_frames_that_are_shown(
    journey, stretch, tmp_path
):
    scene, frames = bpy.context.scene, np.arange(10, 51, 10)
    scene.frame_end = 50
    journey(obj := add_mannequin())
    expected = record(set_up(obj), (frames / stretch).tolist())
    scene.render.frame_map_new = round(100 * stretch)
    obj.footfall.enabled = False
    obj.footfall.enabled = True
    assert apart(record(obj, frames.tolist()), expected) < 1e-5
    ops.export(filepath=str(tmp_path / "walk.glb"))
    (clip,) = json.loads((tmp_path / "walk.glb.json").read_text("utf-8"))["clips"]
    assert clip["frames"] == pytest.approx(49 / stretch, abs=1)
    ops.bake()
    assert apart(record(obj, frames.tolist()), expected) < 1e-4
    ops.back_to_live()
    ops.add_jump()
    assert obj.footfall.jumps[0].frame == 50 / stretch


def test_a_platform_that_a_driver_sends_to_infinity_takes_no_one_with_it():
    expected = record(obj := walker(), [5, 20])
    add_floor().driver_add("location", 2).driver.expression = "1e300 if frame > 10 else 0"
    assert apart(record(obj, [5, 20]), expected) < 1e-5


def test_a_character_ten_kilometres_out_walks_and_bakes_as_one_at_the_origin():
    far = 10_000
    floor, frames, poses = add_floor(0.1), range(1, 100, 7), []
    for away in (0, far):
        obj = add_mannequin()
        obj.location = floor.location = away, away, 0.1
        poses.append(record(set_up(send_ahead(obj)), frames) - np.array([away, away, 0]))
    assert obj.footfall.trouble() == []
    ops.bake(root_motion="SMOOTH")
    poses.append(record(obj, frames) - np.array([far, far, 0]))
    assert apart(poses[1:], [poses[0]] * 2) < 0.01  # Blender places things to 1 mm there


@pytest.mark.parametrize(
    ("path", "index", "expression"),
    [
        ("location", 1, "-frame * 0.5"),
        ("location", 1, "-frame * 1e4"),
        ("location", 2, "frame * 1e30"),
        ("location", 1, "-frame / 25 if frame < 20 else 1e300"),
        ("location", 1, "-frame / 25 if frame < 20 else 1e308 * 10 - 1e308 * 10"),
        ("rotation_euler", 2, "frame * 1.2"),
        ("scale", 2, "1e300"),
        ("scale", 2, "1 if frame < 20 else 0"),
        ("footfall.movement.simulated_speed", -1, "1e300"),
        ("footfall.legs.step_length", -1, "1e308 * 10 - 1e308 * 10"),
    ],
)
def test_an_absurd_driver_gives_a_whole_body_or_a_message(path, index, expression, tmp_path):
    bpy.context.scene.frame_end = 30
    add_floor()
    obj = set_up(add_mannequin())
    obj.driver_add(path, index).driver.expression = expression
    for frame in (1, 19.5, 25):
        heads = [each.head for each in obj.evaluated_get(seek(frame)).pose.bones]
        assert np.abs(heads).max() < 3
    error = status(obj).error
    for act in (partial(ops.export, filepath=str(tmp_path / "a.glb")), ops.bake):
        with pytest.raises(RuntimeError, match=re.escape(error)) if error else nullcontext():
            act()
    assert (
        error
        or np.isfinite([key.co.y for each in curves(obj) for key in each.keyframe_points]).all()
    )
