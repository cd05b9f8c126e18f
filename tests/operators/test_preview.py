"""Scrub Cycle, Restart Cycle, Reset Pose, the stats and the overlay's lines."""

from importlib import import_module

import bpy
import numpy as np
import pytest
from stage import (
    add_floor,
    add_mannequin,
    apart,
    joints,
    record,
    reopen,
    seek,
    send_ahead,
    set_up,
    soles,
    walker,
)
from tooling.extension import MODULE

pytestmark = pytest.mark.usefixtures("blender")


def lead(obj):
    """How far the left ankle is ahead of the right."""
    left, right = joints(obj, names=["foot.L", "foot.R"])
    return right[1] - left[1]


def test_scrubbing_shows_the_cycle_here_and_changes_nothing_that_lasts():
    obj = walker()
    walk = record(obj, [30, 31])
    seek(30)
    for phase, sign in ((0, 1), (0.5, -1), (1, 1)):
        obj.footfall.preview.scrub = phase
        assert lead(obj) * sign > 0.5
        assert apart(joints(obj)[0], walk[0, 0]) < 0.07
    assert apart(joints(obj, seek(31)), walk[1]) < 1e-6
    obj.footfall.preview.scrub = 0.3
    bpy.ops.footfall.reset_pose()
    assert apart(joints(obj), walk[1]) < 1e-6
    obj.footfall.preview.scrub = 0.3
    bpy.ops.footfall.bake(frame_end=40)
    assert apart(record(obj, [30, 31]), walk) < 1e-5


def test_reset_pose_measures_a_skin_whose_edit_blender_did_not_report():
    add_floor()
    obj = walker()
    obj.children[0].hide_viewport = True
    before = record(obj, [30])[0]
    for vertex in obj.children[0].data.vertices:
        vertex.co.z -= 0.03 * (vertex.co.z < 0.01)
    bpy.ops.footfall.reset_pose()
    assert joints(obj)[0, 2] - before[0, 2] == pytest.approx(0.03, abs=0.008)


def test_restart_cycle_lands_the_left_foot_on_this_frame_and_is_saved(tmp_path):
    walker()
    seek(47)
    bpy.ops.footfall.restart_cycle()
    reopen(tmp_path / "restarted.blend")
    obj = bpy.data.objects["Mannequin"]
    assert [obj.footfall.stats(frame).contacts[0] for frame in (46.9, 47.1)] == [False, True]
    assert lead(obj) > 0.5


def test_restart_cycle_says_when_there_is_no_cycle():
    obj = set_up(add_mannequin())
    obj.footfall.movement.simulated_speed = 0
    with pytest.raises(RuntimeError, match="standing"):
        bpy.ops.footfall.restart_cycle()
    assert obj.footfall.movement.phase_offset == 0


def test_the_stats_agree_with_the_evaluated_body():
    obj, frames = walker(), range(10, 45, 2)
    heights = [sole[..., 2].min(1) for sole in soles(obj, frames)]
    for row, frame in enumerate(frames):
        stats = obj.footfall.stats(frame)
        hip, knee, ankle = joints(obj, seek(frame), ["thigh.L", "shin.L", "foot.L"])
        thigh, shin = knee - hip, ankle - knee
        bend = np.arccos(thigh @ shin / np.linalg.norm(thigh) / np.linalg.norm(shin))
        assert (stats.hip_angles[0], stats.knee_angles[0]) == pytest.approx(
            (np.arctan2(-thigh[1], -thigh[2]), bend), abs=0.005
        )
        for down, height in zip(stats.contacts, heights, strict=True):
            assert height[row] < 0.001 if down else height[row] > 0
        assert stats.cadence * stats.step_length == pytest.approx(1.3, rel=1e-3)
        assert not stats.overreach
        posed = obj.pose.bones["shin.L"].rotation_quaternion[:]
        assert obj.footfall.pose(frame)["shin.L"]["rotation_quaternion"] == pytest.approx(posed)


@pytest.mark.parametrize(
    ("group", "name", "value", "blamed"),
    [
        ("legs", "forward_bias", 0.2, "legs.forward_bias"),
        ("legs", "step_length", 1.4, "legs.step_length"),
        ("movement", "cadence_from_speed", False, "movement.cadence"),
    ],
)
def test_the_reach_warning_names_the_setting_to_change(group, name, value, blamed):
    obj = set_up(send_ahead(add_mannequin(), speed=1.9))
    obj.footfall.movement.cadence, obj.footfall.legs.step_width = 1, 1.5
    setattr(getattr(obj.footfall, group), name, value)
    assert obj.footfall.stats(30).overreach_cause == blamed


def test_the_overlay_outlines_each_planted_sole_and_fences_the_trouble():
    add_floor(size=8)
    obj = walker()
    plan_cache = import_module(f"{MODULE}.scene.live.registry").plan_cache_of(
        obj, bpy.context.scene
    )
    overlay = import_module(f"{MODULE}.panels.overlay")
    lines = dict(overlay.strokes(plan_cache, (True, True, True), 1, 150))
    left = soles(obj, [next(f for f in range(20, 60) if 0.2 < obj.footfall.stats(f).phase < 0.26)])[
        0
    ][0]
    prints = lines[overlay.LEFT].reshape(-1, 32, 3)
    centres = (prints.min(1) + prints.max(1)) / 2
    assert np.linalg.norm(centres - (left.min(0) + left.max(0)) / 2, axis=1).min() < 0.025
    assert lines[overlay.PATH][..., 1].min() == pytest.approx(-1.3 * 149 / 30, abs=0.01)
    assert lines[overlay.TROUBLE][..., 1].max() < -3.5
