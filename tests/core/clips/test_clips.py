from math import radians
from pathlib import Path

import numpy as np
import pytest
from figures import mannequin, skeleton_of
from footfall.core.body.units import Units
from footfall.core.clips import reduction, root_children
from footfall.core.clips.contacts import find_contacts
from footfall.core.clips.engines import ENGINES, clip_paths
from footfall.core.clips.game_skeleton import own_transforms
from footfall.core.clips.generator import ClipGenerator
from footfall.core.clips.loops import gait_loops
from footfall.core.clips.requests import Cycle
from footfall.core.maths import quaternions as quat
from footfall.core.maths.signals import gaussian
from footfall.core.maths.transforms import compose, decompose
from footfall.core.settings import SETTINGS
from footfall.core.settings.control import DRIFT, JITTER, SEED
from hypothesis import example, given
from hypothesis import strategies as st

seeds = st.integers(0, 2**32)


def rigid(random, *shape):
    count = int(np.prod(shape))
    turns = quat.unit(random.normal(size=(count, 4)))
    return compose(random.normal(size=(count, 3)), turns).reshape(*shape, 4, 4)


@given(st.integers(1, 80), st.floats(0, 60), seeds)
@example(3, 1e-278, 0)
def test_smoothing_keeps_the_ends_and_leaves_a_steady_pace_alone(count, sigma, seed):
    random = np.random.default_rng(seed)
    line, rough = np.outer(np.arange(count), random.normal(size=3)), random.normal(size=(count, 3))
    assert gaussian(line + 5, sigma) == pytest.approx(line + 5)
    assert gaussian(rough, sigma)[[0, -1]] == pytest.approx(rough[[0, -1]])


def test_sigma_is_in_frames():
    bell = gaussian(np.eye(101)[50], 6)
    assert np.sqrt(bell @ (np.arange(101) - 50) ** 2) == pytest.approx(6, rel=1e-3)


@given(st.integers(2, 300), st.floats(1e-4, 1), st.booleans(), seeds)
def test_reduced_keys_miss_no_frame_by_more_than_the_tolerance(count, tolerance, curved, seed):
    values = np.random.default_rng(seed).normal(size=(count, 3)).cumsum(0) / 10
    slopes = reduction.slopes_of(values) if curved else None
    keys = reduction.needed_keys(values, slopes, tolerance)
    assert quat.length(reduction.through_keys(values, slopes, keys) - values).max() <= tolerance


@given(seeds)
def test_a_root_child_makes_up_for_any_move_of_its_parent(seed):
    random = np.random.default_rng(seed)
    skeleton = skeleton_of([("root", "", (0, 0, 0)), ("hips", "root", random.normal(size=3))])
    own, change = (
        root_children.Transform(*decompose(rigid(random, 5))),
        rigid(random, 5),
    )
    moved = own._replace(
        location=root_children.move_location(skeleton, 1, own.location, change),
        rotation=root_children.move_rotation(skeleton, 1, own.rotation, change),
    )
    wanted = change @ root_children.own_deformation(skeleton, 1, own)
    assert root_children.own_deformation(skeleton, 1, moved) == pytest.approx(wanted)


@given(seeds)
def test_a_games_joints_are_in_place_even_under_a_stretched_bone(seed):
    random, parents = np.random.default_rng(seed), [-1, 0, 1, 1, 3]
    rests, poses = rigid(random, 5), rigid(random, 5, 4)
    poses[1] = poses[1] @ np.diag([1, 1.3, 1, 1])
    placed = []
    for parent, rest, own in zip(
        parents, rests, own_transforms(parents, rests, poses, True), strict=True
    ):
        above = placed[parent] @ np.linalg.inv(rests[parent]) if parent >= 0 else np.eye(4)
        placed.append(above @ rest @ compose(*own))
        assert own.scale == pytest.approx(1)
    assert np.array(placed)[..., 3] == pytest.approx(poses[..., 3])


@given(
    st.floats(0.4, 6),
    st.floats(-180, 180),
    st.sampled_from([12, 24, 29.97, 60]),
    st.floats(0, 1),
    st.integers(0, 99),
)
def test_any_loop_closes_on_the_left_foot_at_its_speed(speed, direction, rate, variation, seed):
    figure, values = mannequin(), {each: each.default for each in SETTINGS}
    values |= {DRIFT: variation, JITTER: variation, SEED: seed}
    generator = ClipGenerator(
        figure.body, figure.gait, figure.retarget, Units(0.85, 0.85, rate, 1), values
    )
    clip = gait_loops(generator, [Cycle(speed, radians(direction))])[0].clip
    turns = clip.channels.rotations
    assert np.abs(quat.dot(turns[0], turns[-1])) == pytest.approx(1)
    assert clip.channels.locations[0] == pytest.approx(clip.channels.locations[-1])
    assert quat.length(clip.root_path.place[-1]) * 0.85 * rate / clip.frames == pytest.approx(speed)
    assert [each.land for each in clip.contacts if each.side == 0 and each.land > -1] == [0]


@pytest.mark.parametrize("belt", [0, 1.4])
def test_contacts_are_found_whether_or_not_the_clip_travels(belt):
    times = np.arange(120) / 30 + np.array([[0], [0.5]])
    swing = np.clip((times % 1 - 0.6) / 0.4, 0, 1)
    ahead = 1.4 * (times // 1 + swing**2 * (3 - 2 * swing)) - belt * times
    points = np.stack([ahead, 0 * ahead, 0.15 * np.sin(np.pi * swing)], -1)[:, None]
    landings = [(side, land) for side, land, _ in find_contacts(points, 30) if 0 < land < 115]
    assert [side for side, _ in landings] == [1, 0] * 3 + [1]
    assert [land for _, land in landings] == pytest.approx(range(15, 106, 15), abs=1)


@given(st.lists(st.text(max_size=5), max_size=6))
def test_any_clip_names_give_different_files_in_the_same_folder(names):
    paths = clip_paths(ENGINES["UNITY"], Path("game/Hero.fbx"), "Hero", [*names, *names])
    assert len({str(each).lower() for each in paths}) == 2 * len(names)
    assert all(each.parent == Path("game") and each.suffix == ".fbx" for each in paths)
