"""What every pose layer must keep to, whatever it does."""

import pickle
import re
from dataclasses import fields, replace
from functools import cache

import numpy as np
import pytest
from figures import FPS, TICK, Figure, course, mannequin, probe_of, rest_pose
from footfall.core.journey.cues import Cues, Jump
from footfall.core.journey.targets import Targets
from footfall.core.maths.signals import GRID
from footfall.core.plan.shot import ShotInput, plan_shot
from footfall.core.pose.feet.goals import FootGoals
from footfall.core.pose.feet.stances import GroundCache
from footfall.core.pose.layers import HOP, PLATFORMS, POSE_LAYERS
from footfall.core.pose.solve import MAX_MARGIN, margin_of, pose_shot
from footfall.core.pose.tracks import PoseInput, PoseWindow, rest_tracks
from footfall.core.rig.skeleton import Skin
from footfall.core.settings import BY_PATH, Settings
from hypothesis import given
from hypothesis import strategies as st
from terrains import stairs
from tooling.environment import ROOT

SECONDS = 12
SPEEDS = [(1, 0), (2, 1.2), (4, 1.2), (5, 3), (6, 3), (7.5, 0), (9, 0), (10, 1)]
TIMES = np.arange(SECONDS * FPS) / FPS / TICK


def sweeping(height):
    return lambda times: np.column_stack([times * 0.4, np.sin(times / 2), height + 0 * times])


def busy_shot(figure=None, turn=8):
    """A shot that needs every layer that the core can run alone."""
    figure = figure or mannequin()
    values = {"head.lag": 0.8, "arms.spread": -0.1, "pelvis.sway": 2}
    settings = Settings({BY_PATH[path]: value for path, value in values.items()}, tick=TICK)
    cues = Cues(jumps=(Jump(3 / TICK, 0.3), Jump(8.2 / TICK, 0.4)))
    shot, ground = ShotInput(course(SECONDS, SPEEDS, turn)), probe_of(stairs(0.1, 0.35))
    plan = plan_shot(figure.body, figure.gait, shot, ground, settings, cues)
    return PoseInput(
        figure.body,
        figure.gait,
        plan,
        settings,
        Targets(sweeping(2), sweeping(1.3)),
        (0, TIMES[-1]),
    )


SHOT = busy_shot()


def posed(times, layers=POSE_LAYERS, shot=SHOT, cache=None):
    return pose_shot(
        shot.body, shot.gait, shot.plan, shot.settings, times, shot.targets, cache, layers
    )


def on_grid(track):
    """Every array of a track, with time last."""
    if isinstance(track, np.ndarray):
        return [track]
    if isinstance(track, FootGoals):
        return [track.on_grid.ankle.swapaxes(1, 2)]
    if hasattr(track, "spacing"):
        return [track.values]
    parts = track.values() if isinstance(track, dict) else track or ()
    return [array for part in parts for array in on_grid(part)]


def arrays(tracks):
    return [array for each in fields(tracks) for array in on_grid(getattr(tracks, each.name))]


def run(layers, rows):
    window = PoseWindow(**vars(SHOT), rows=rows)
    tracks = rest_tracks(window, GroundCache())
    for layer in layers:
        tracks = layer.apply(tracks, window)
    return tracks, window


NEEDED = [layer for layer in POSE_LAYERS if layer.needed(SHOT)]
each_layer = pytest.mark.parametrize(
    "count", range(1, len(NEEDED) + 1), ids=lambda k: NEEDED[k - 1].apply.__name__
)


def test_the_shot_that_these_tests_use_needs_every_layer_but_those_that_only_edit_the_feet():
    assert [layer for layer in POSE_LAYERS if layer not in NEEDED] == [HOP, PLATFORMS]


@each_layer
@given(middle=st.integers(460, 760))
def test_the_tracks_are_whole_within_the_margin_of_the_layers_so_far(count, middle):
    layers = NEEDED[:count]
    half, wider = round(margin_of(layers, SHOT) / GRID), 220
    near, far = (run(layers, slice(middle - k, middle + k + 1))[0] for k in (half, wider))
    for ours, theirs in zip(arrays(near), arrays(far), strict=True):
        assert np.abs(ours[..., half] - theirs[..., wider]).max() < 1e-9


@each_layer
def test_a_layer_changes_the_pose_and_nothing_that_it_is_given(count):
    tracks, window = run(NEEDED[: count - 1], slice(230, 860))
    before = [each.copy() for each in arrays(tracks)]
    after = arrays(NEEDED[count - 1].apply(tracks, window))
    assert all(map(np.array_equal, before, arrays(tracks)))
    assert len(after) != len(before) or not all(map(np.array_equal, before, after))


def test_posing_leaves_the_plan_as_it_was():
    shot = busy_shot()

    def contents():
        plan = replace(shot.plan, ground=replace(shot.plan.ground, probe=None))
        return pickle.dumps(plan)

    before = contents()
    posed(TIMES, shot=shot)
    assert contents() == before


def test_a_pose_is_the_same_whatever_its_ground_cache_has_seen():
    cache, stiff = GroundCache(), Settings({BY_PATH["knees.swing_bend"]: 0}, tick=TICK)
    for settings in (stiff, SHOT.settings, stiff):
        shot = replace(SHOT, settings=settings)
        fresh, cached = (posed(TIMES, shot=shot, cache=each) for each in (None, cache))
        assert np.abs(fresh.rotations - cached.rotations).max() < 1e-12
    assert cache.reliefs
    assert cache.open_swings


@given(st.integers(0, (SECONDS - 1) * FPS))
def test_with_skin_that_the_shin_pulls_a_frame_is_the_same_alone_as_with_the_rest(frame):
    shot, whole = booted()
    alone = posed(TIMES[frame : frame + 1], shot=shot)
    assert np.abs(alone.rotations[:, 0] - whole.rotations[:, frame]).max() < 1e-5


@cache
def booted():
    skeleton, skin = rest_pose()
    weights = skin.weights.copy()
    for side in "LR":  # boots that are all shin, which the contact follows furthest
        foot, shin = skeleton.index[f"foot.{side}"], skeleton.index[f"shin.{side}"]
        weights[:, shin] += weights[:, foot]
        weights[:, foot] = 0
    shot = busy_shot(Figure(skeleton, Skin(skin.points, weights)), turn=0)
    return shot, posed(TIMES, shot=shot)


def test_the_margin_is_within_what_a_render_reads_ahead():
    shot, _ = booted()
    assert margin_of(POSE_LAYERS, SHOT) < margin_of(POSE_LAYERS, shot) <= MAX_MARGIN


def test_the_manuals_example_layer_tucks_the_chin_and_leaves_the_legs():
    (code,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/development.md").read_text("utf-8"), re.S
    )
    example = {"__package__": "footfall.core.pose.layers", "__name__": "chin_tuck"}
    exec(code, example)
    setting_off = TIMES[FPS : 2 * FPS]
    plain, tucked = posed(setting_off), posed(setting_off, (*POSE_LAYERS, example["CHIN_TUCK"]))
    moved = np.abs(tucked.rotations - plain.rotations).max((1, 2))
    assert moved.max() > 0.03
    assert np.count_nonzero(moved > 1e-9) == 1
