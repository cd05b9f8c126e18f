import numpy as np
import pytest
from contact import assert_no_slip, peak_acceleration
from figures import FPS, LEG, SHAPES, TICK, course, mannequin, walk
from footfall.core.journey.targets import Targets
from footfall.core.maths import quaternions as quat
from footfall.core.maths.signals import GRID, limit_rate
from footfall.core.settings import BY_PATH, Settings
from hypothesis import given
from hypothesis import strategies as st

SECONDS, SPEED = 4, 1.1
FRAMES = slice(SECONDS * FPS)
TIMES = np.arange(SECONDS * FPS) / FPS
HEAD_HIGH, SHOULDER_HIGH = 1.63, 1.43


def carried(place):
    """A target that keeps up with the walk. `place` gives metres from seconds, or is one point."""

    def track(times):
        seconds = times * TICK
        offset = place(seconds) if callable(place) else place
        return (offset + np.outer(seconds * SPEED, (1, 0, 0))) / LEG

    return track


def aimed(frames=FRAMES, shape=SHAPES[0], values=None, **targets):
    placement = course(SECONDS, SPEED)
    values = {BY_PATH[path]: value for path, value in (values or {}).items()}
    settings = Settings(values, placement.times, TICK)
    return walk(mannequin(shape), placement, frames, settings, targets=Targets(**targets))


def gaze(take, role="head"):
    return quat.rotate(take.turns[take.figure.roles[role]], np.array([1.0, 0, 0]))


def yaw(take, role="head"):
    x, y, _ = gaze(take, role).T
    return np.degrees(np.arctan2(y, x))


def circling(seconds):
    return np.column_stack(
        [2 * np.cos(2.4 * seconds), 2 * np.sin(2.4 * seconds), HEAD_HIGH + 0 * seconds]
    )


@given(st.floats(-75, 75), st.floats(-40, 40), st.floats(0.8, 20))
def test_the_head_points_at_a_target_within_its_limits(left, up, far):
    left, up = np.radians([left, up])
    offset = far * np.array([np.cos(left) * np.cos(up), np.sin(left) * np.cos(up), np.sin(up)])
    track = carried(offset + (0, 0, HEAD_HIGH))
    take = aimed(look_at=track)
    to_target = quat.unit(track(TIMES / TICK) * LEG - take.joint("head") - (0, 0, 0.06))
    assert np.degrees(quat.length(gaze(take) - to_target)).max() < 3
    assert_no_slip([take.sole("L")])


def test_the_turn_is_shared_as_asked_and_stops_at_the_limit():
    aside = carried((0.5, 5, HEAD_HIGH))
    shares = {"targets.chest_share": 0.5, "targets.neck_share": 0, "targets.head_share": 0.5}
    take = aimed(look_at=aside, values=shares | {"targets.turn_limit": np.radians(70)})
    assert yaw(take).mean() == pytest.approx(70, abs=1)
    assert yaw(take, "chest").mean() == pytest.approx(35, abs=2)
    half = aimed(look_at=aside, values={"targets.look_weight": 0.5})
    assert yaw(half).mean() == pytest.approx(42, abs=2)


@pytest.mark.parametrize("speed", [60, 200, 720])
def test_the_head_does_not_snap_as_the_target_passes_behind(speed):
    turn = yaw(aimed(look_at=carried(circling), values={"targets.look_speed": speed}))
    assert np.abs(np.diff(turn)).max() * FPS < 1.15 * speed + 15
    assert np.abs(np.diff(turn, 2)).max() * FPS**2 < 12 * speed
    assert 30 < np.abs(turn).max() < 88


def test_a_target_that_stays_behind_is_ignored():
    assert np.abs(aimed(look_at=carried((-3, 0.2, 1))).heads - aimed().heads).max() < 1e-6


@given(st.lists(st.floats(-3, 3), min_size=2, max_size=60), st.floats(0.5, 20))
def test_a_limited_signal_is_never_faster_than_the_limit(values, fastest):
    signal = np.repeat(values, 5)
    limited = limit_rate(signal, np.full(len(signal), fastest))
    assert np.abs(np.diff(limited)).max() < fastest * GRID + 1e-9
    assert np.allclose(limit_rate(limited, np.full(len(signal), fastest)), limited)


@given(st.floats(0.28, 0.4), st.floats(0.05, 0.3), st.floats(-0.2, 0.15))
def test_a_wrist_meets_a_target_in_reach(ahead, left, up):
    track = carried((ahead, left, SHOULDER_HIGH + up))
    take = aimed(left_hand=track)
    assert quat.length(take.joint("hand.L") - track(TIMES / TICK) * LEG).max() < 0.001
    assert np.abs(take.joint("hand.R") - aimed().joint("hand.R")).max() < 1e-9


def test_a_hand_with_no_weight_or_past_a_limit_swings_as_usual():
    usual, behind = aimed().heads, carried((-0.6, -0.2, 1.3))
    for take in (
        aimed(right_hand=behind),
        aimed(right_hand=carried((0.3, -0.2, 1.3)), values={"targets.right_weight": 0}),
    ):
        assert np.abs(take.heads - usual).max() < 1e-6
    reaching = aimed(right_hand=behind, values={"targets.reach_behind": np.radians(90)})
    assert (reaching.joint("hand.R") - reaching.centre)[:, 0].max() < -0.4


def test_an_arm_eases_off_a_target_that_leaves_its_reach():
    def leaving(seconds):
        return np.column_stack(
            [0.3 + 0.2 * np.maximum(seconds, 0), 0.2 + 0 * seconds, 1.4 + 0 * seconds]
        )

    take = aimed(left_hand=carried(leaving))
    shoulder, elbow, wrist = (
        take.joint(f"{limb}.L") for limb in ("upper_arm", "lower_arm", "hand")
    )
    bend = np.arccos(np.minimum(quat.dot(quat.unit(elbow - shoulder), quat.unit(wrist - elbow)), 1))
    assert bend[0] > 1 > 0.05 > bend[-1]
    assert peak_acceleration(bend) < 60


def depth_in_trunk(take):
    """How far the middle line of the left forearm ever is inside the convex slices of the trunk."""
    figure = take.figure
    bones = [figure.roles[role] for role in ("hips", "spine", "chest")]
    trunk = take.skin(figure.skin.weights[:, bones].sum(1) > 0.9)[::6]
    elbow, wrist = take.joint("lower_arm.L")[::6], take.joint("hand.L")[::6]
    around = np.exp(-2j * np.pi * np.arange(16) / 16)
    worst = -1.0
    for along in (0, 0.3, 0.6, 1, 1.25):
        offsets = trunk - (elbow + (wrist - elbow) * along)[:, None]
        out = ((offsets[..., 0] + 1j * offsets[..., 1])[..., None] * around).real
        out = np.where(np.abs(offsets[..., 2:]) < 0.02, out, -1)
        worst = max(worst, out.max(1).min(1).max())
    return worst


@given(
    st.sampled_from(SHAPES),
    st.floats(-0.25, 0.25),
    st.floats(-0.3, 0.2),
    st.floats(0.9, 1.4),
    st.floats(0.3, 1),
)
def test_an_arm_is_kept_out_of_the_trunk_wherever_its_target_is(shape, ahead, left, high, weight):
    limits = {f"targets.reach_{way}": np.pi / 2 for way in ("across", "behind")}
    values = limits | {"targets.left_weight": weight}
    take = aimed(slice(2 * FPS), shape, values, left_hand=carried((ahead, left, high)))
    assert depth_in_trunk(take) < 0
    assert peak_acceleration(take.joint("hand.L")) < 120


def test_a_hand_follows_a_target_round_and_through_the_body_without_a_pop():
    def through(seconds):
        return np.column_stack(
            [0.45 * np.cos(1.6 * seconds), 0.1 * np.sin(seconds), 1.15 + 0 * seconds]
        )

    take = aimed(left_hand=carried(through))
    assert depth_in_trunk(take) < 0
    assert peak_acceleration(take.joint("hand.L")) < 80
    assert peak_acceleration(take.joint("lower_arm.L")) < 80


@given(st.integers(0, 3 * FPS), st.integers(1, 40))
def test_any_stretch_with_targets_comes_out_the_same_alone(first, count):
    targets = {
        "look_at": carried(circling),
        "left_hand": carried(lambda t: circling(t) * (0.15, 0.15, 0.75)),
    }
    values = {"targets.look_speed": 40}
    whole, part = (
        aimed(rows, values=values, **targets) for rows in (FRAMES, slice(first, first + count))
    )
    assert np.abs(part.heads - whole.heads[:, first : first + count]).max() < 1e-6
