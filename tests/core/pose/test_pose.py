import numpy as np
import pytest
from contact import assert_no_slip, peak_acceleration, steps
from figures import FPS, LEG, SHAPES, TICK, Figure, course, mannequin, rest_pose, walk
from footfall.core.gait import human
from footfall.core.gait.curves import harmonics
from footfall.core.maths import quaternions as quat
from footfall.core.rig.skeleton import Skin
from hypothesis import given
from hypothesis import strategies as st

shapes = st.sampled_from(SHAPES)
FOUR_SECONDS = slice(4 * FPS)


def assert_planted(take, knee_limit=300, max_scuff=None):
    for side in "LR":
        sole = take.sole(side)
        assert_no_slip([sole], max_scuff=max_scuff)
        assert sole[..., 2].min() > -0.001
        assert peak_acceleration(take.knee(side)) < knee_limit


@given(shapes, st.floats(0.2, 1.9), st.floats(-40, 40))
def test_a_walk_at_any_speed_and_curve_keeps_a_sole_on_the_ground(shape, speed, turn):
    take = walk(mannequin(shape), course(4, speed, turn), FOUR_SECONDS)
    assert_planted(take, max_scuff=0.007)  # a few walks in a thousand pass 5 mm, to 6.2
    lowest = np.minimum(*(take.sole(side)[..., 2].min(1) for side in "LR"))
    assert np.abs(lowest).mean() < 0.00025


@given(shapes, st.floats(2.3, 5), st.floats(-25, 25))
def test_a_run_leaves_the_ground_and_does_not_slide(shape, speed, turn):
    take = walk(mannequin(shape), course(4, speed, turn), FOUR_SECONDS)
    assert_planted(take, knee_limit=450)
    assert np.minimum(*(take.sole(side)[..., 2].min(1) for side in "LR")).max() > 0.004


@given(shapes, st.floats(0.6, 1.7), st.floats(2, 3.2), st.sampled_from([0.01, 0.5, 1]))
def test_planted_foot_stays_put_through_a_start_and_a_stop(shape, speed, stop, ease):
    speeds = [(0.9, 0), (0.9 + ease, speed), (stop, speed), (stop + ease, 0)]
    take = walk(mannequin(shape), course(7, speeds), slice(7 * FPS))
    assert_planted(take, knee_limit=450, max_scuff=0.007)  # as in a steady walk
    left, right = take.joint("foot.L"), take.joint("foot.R")
    assert np.ptp(left[-FPS:], axis=0).max() < 1e-6
    assert abs(left[-1, 0] - right[-1, 0]) < 0.12


@given(shapes, st.floats(2.3, 4.5), st.sampled_from([0.01, 0.3, 0.6]))
def test_a_sudden_start_into_a_run_leaves_no_foot_behind_to_pull_the_hips_down(shape, speed, ease):
    take = walk(mannequin(shape), course(3, [(1, 0), (1 + ease, speed)]), slice(3 * FPS))
    assert take.centre[:, 2].min() > 0.75 * take.centre[0, 2]
    assert_no_slip([take.sole(side) for side in "LR"])


def test_a_standing_character_takes_no_step_but_is_not_frozen():
    take = walk(mannequin(), course(6, 0), slice(6 * FPS))
    assert steps(take.sole("L")) == steps(take.sole("R")) == 0
    assert np.ptp(take.joint("head"), axis=0).max() > 0.003
    assert np.degrees(np.minimum(take.knee("L"), take.knee("R"))).max() < 20


def test_a_character_moving_at_the_start_is_already_in_mid_stride():
    take = walk(mannequin(), course(4, 1.3), FOUR_SECONDS)
    apart = np.abs(take.joint("foot.L") - take.joint("foot.R"))[:, 0]
    assert apart[: FPS // 2].max() == pytest.approx(apart[-FPS:].max(), rel=0.01)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("pace", [human.SLOW, human.NORMAL, human.FAST, human.RUN])
def test_thigh_and_knee_follow_the_human_curves(shape, pace):
    speed = 1.2 if pace is human.RUN else (pace.stride / human.WALKING_STRIDE.scale) ** 2
    take = walk(mannequin(shape), course(4, speed * LEG / TICK), FOUR_SECONDS)
    thigh = take.joint("lower_leg.L") - take.joint("upper_leg.L")
    ahead = (take.joint("foot.L") - take.centre)[:, 0]
    period = pace.stride / speed * TICK * FPS
    first = FPS + ahead[FPS : FPS + round(period)].argmax()
    terms = harmonics((np.arange(len(ahead)) - first) / period)
    slack = 2 if pace is human.RUN else 1
    for angles, curve, degrees in (
        (np.arctan2(thigh[:, 0], -thigh[:, 2]), pace.thigh, 2.9),
        (take.knee("L"), pace.knee, 5.5),
    ):
        assert np.degrees(np.sqrt(np.mean((angles - terms @ curve) ** 2))) < degrees * slack


def test_arms_swing_against_the_legs_and_the_shoulders_against_the_hips():
    take = walk(mannequin(), course(4, 1.3), FOUR_SECONDS)
    lead = {
        limb: (take.joint(f"{limb}.L") - take.joint(f"{limb}.R"))[:, 0]
        for limb in ("foot", "hand", "upper_leg", "upper_arm")
    }
    assert np.corrcoef(lead["foot"], lead["hand"])[0, 1] < -0.8
    assert np.corrcoef(lead["upper_leg"], lead["upper_arm"])[0, 1] < -0.6


def test_arms_hang_alike_from_a_t_pose_and_an_a_pose():
    directions = []
    for angle in (0, 0.9):
        figure = mannequin(type(SHAPES[0])(arm_angle=angle))
        take = walk(figure, course(2, 1.3), slice(2 * FPS))
        directions.append(quat.unit(take.joint("hand.L") - take.joint("upper_arm.L")))
    assert np.degrees(quat.length(directions[0] - directions[1])).max() < 1.5


def test_a_heel_weighted_to_the_shin_still_stays_put():
    skeleton, skin = rest_pose()
    weights = skin.weights.copy()
    for side in "LR":
        foot, shin = skeleton.index[f"foot.{side}"], skeleton.index[f"shin.{side}"]
        moved = weights[:, foot] * np.interp(skin.points[:, 0], (-0.08, 0.05), (0.2, 0))
        weights[:, foot] -= moved
        weights[:, shin] += moved
    assert_planted(walk(Figure(skeleton, Skin(skin.points, weights)), course(4, 1.3), FOUR_SECONDS))


@given(st.integers(0, 5 * FPS), st.integers(1, 90))
def test_any_stretch_comes_out_the_same_alone_as_with_the_rest(first, count):
    placement = course(7, [(1, 0), (2, 1.4), (3, 3), (4, 1), (4.5, 0), (5.5, 0), (6, 1)], 20)
    whole = walk(mannequin(), placement, slice(7 * FPS))
    part = walk(mannequin(), placement, slice(first, first + count))
    assert np.abs(part.heads - whole.heads[:, first : first + count]).max() < 1e-7


def test_a_later_edit_leaves_earlier_steps_alone():
    takes = [
        walk(mannequin(), course(12, [(8, 1.3), (9, then)]), slice(5 * FPS)) for then in (1.3, 0)
    ]
    assert np.abs(takes[0].heads - takes[1].heads).max() < 1e-7


def test_the_frame_rate_does_not_change_the_pose():
    at_seconds = [
        walk(mannequin(), course(6, [(1, 0), (2, 1.3)], 15, fps=fps), slice(0, 6 * fps, fps)).heads
        for fps in (24, 60)
    ]
    assert np.abs(at_seconds[0] - at_seconds[1]).max() < 0.003


def test_with_nothing_turning_it_the_body_faces_its_travel():
    take = walk(mannequin(), course(4, 1.2, bearing=120), FOUR_SECONDS, face_travel=True)
    x, y, _ = (take.joint("upper_leg.L") - take.joint("upper_leg.R")).mean(0)
    assert np.degrees(np.arctan2(-x, y)) == pytest.approx(120, abs=2)


@pytest.mark.parametrize("speed", [1e-5, 30, 1000])
def test_absurd_speeds_give_a_finite_pose_over_the_journey(speed):
    placement = course(2, speed)
    take = walk(mannequin(), placement, slice(2 * FPS))
    assert np.abs(take.centre - placement.origin[: 2 * FPS] * LEG).max() < 1.2
