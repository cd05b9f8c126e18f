"""The body leans, sinks and steps as the floor's push requires."""

import numpy as np
import pytest
from contact import assert_no_slip, peak_acceleration, steps
from figures import FPS, LEG, SHAPES, TICK, course, mannequin, named, walk
from footfall.core.journey.trace import LOOK_AHEAD
from hypothesis import given
from hypothesis import strategies as st
from physique import acceleration, centre_of_mass, grounded, lean

shapes = st.sampled_from(SHAPES)
STANDING = mannequin().body.hip_height * LEG
SET_OFF, BRAKE = [(1, 0), (2.3, 4.2)], [(1, 4), (2.3, 0)]


def go(speed, turn=0, bearing=0, seconds=4, shape=SHAPES[0], face_travel=False, **values):
    placement, frames = course(seconds, speed, turn, bearing), slice(seconds * FPS)
    return walk(mannequin(shape), placement, frames, named(**values), face_travel=face_travel)


def planted_ahead(take, frames):
    """How far ahead of the hips a planted ankle is, on average."""
    ahead = np.array([(take.joint(f"foot.{side}") - take.centre)[frames, 0] for side in "LR"])
    return ahead[grounded(take)[:, frames]].mean()


def test_setting_off_at_a_run_the_body_falls_forward_over_quick_steps_behind_it():
    take, steady = go(SET_OFF), go(2.1, run__threshold=0.5)
    driving = slice(round(1.3 * FPS), 2 * FPS)
    assert 30 < lean(take)[0].max() < 45
    assert planted_ahead(take, driving) < planted_ahead(steady, driving) - 0.06
    midway = np.searchsorted(take.plan.journey.times, 1.65 / TICK)
    assert take.plan.cadence.rate[midway] > 1.1 * steady.plan.cadence.rate[midway]


def test_braking_it_sinks_and_leans_back_behind_its_feet_then_sways_past_upright():
    take = go(BRAKE, seconds=5, idle__liveliness=0)
    pitch, braking = lean(take)[0], slice(round(1.3 * FPS), 2 * FPS)
    pitch -= pitch[-1]
    assert pitch.min() < -8
    assert planted_ahead(take, braking) > 0.05
    assert take.centre[braking, 2].mean() < STANDING - 0.1
    assert 1 < pitch[pitch.argmin() :].max() < 5


def test_linear_keys_at_a_walk_do_not_make_it_bow():
    pitch = lean(go([(1, 0), (1.01, 1.4), (2.5, 1.4), (2.51, 0)]))[0]
    assert np.abs(pitch - pitch[0]).max() < 16


@pytest.mark.parametrize(
    ("slider", "measure"),
    [
        ("balance__lean", lambda take: np.ptp(lean(take)[0])),
        ("balance__effort", lambda take: np.ptp(lean(take)[0])),
        ("balance__brace", lambda take: -planted_ahead(take, slice(80, 125))),
    ],
)
def test_each_slider_removes_or_exaggerates_its_part_of_a_start(slider, measure):
    none, usual, more = (measure(go(SET_OFF, **{slider: amount})) for amount in (0, 1, 1.3))
    assert none * 1.15 < usual < more


def test_with_no_overshoot_a_stop_does_not_sway_past_upright():
    pitch = lean(go(BRAKE, seconds=5, idle__liveliness=0, balance__overshoot=0))[0]
    assert (pitch - pitch[-1])[round(2.3 * FPS) :].max() < 0.1


@given(shapes, st.floats(3, 6))
def test_a_runner_is_ballistic_in_the_air_and_brakes_then_drives_on_each_foot(shape, speed):
    take = go(speed, shape=shape, seconds=3)
    ahead, _, up = acceleration(centre_of_mass(take))[2:-2].T
    down = grounded(take).any(0)[2:-2]
    aloft = ~(down | np.roll(down, 1) | np.roll(down, -1))
    assert up[aloft].mean() == pytest.approx(-9.81, abs=2)
    assert abs(ahead[aloft].mean()) < 1.5
    rising = np.gradient(take.centre[2:-2, 2]) > 0
    assert ahead[down & ~rising].mean() < -1
    assert ahead[down & rising].mean() > 1


@pytest.mark.parametrize("speed", [6, 8, 9.5])
def test_a_sprint_is_tall_with_short_contacts_and_high_knees(speed):
    take = go(speed, seconds=2)
    assert_no_slip([take.sole(side) for side in "LR"])
    assert take.centre[:, 2].mean() > 0.9 * STANDING
    assert np.median(take.plan.steps.lift - take.plan.steps.land) * TICK < 0.13
    x, _, z = (take.joint("lower_leg.L") - take.joint("upper_leg.L")).T
    assert np.degrees(np.arctan2(x, -z)).max() > 58


@pytest.mark.parametrize("speed", [2.3, 3.5, 7])
def test_in_any_run_the_elbow_passes_behind_the_trunk(speed):
    take = go(speed, seconds=2)
    assert (take.joint("lower_arm.L") - take.centre)[:, 0].min() < -0.1


@given(shapes, st.floats(2.5, 4.5), st.floats(1.5, 2.3), st.floats(0.4, 1))
def test_a_running_about_turn_stays_upright_and_planted(shape, speed, start, takes):
    take = go([(start, speed), (start + takes, -speed)], shape=shape, face_travel=True)
    assert take.centre[:, 2].min() > 0.6 * take.figure.body.hip_height * LEG
    assert np.linalg.norm(take.joint("foot.L") - take.joint("foot.R"), axis=1).max() < 1.3
    assert np.abs(lean(take)).max() < 60
    assert_no_slip([take.sole(side) for side in "LR"], max_scuff=0.007)


@pytest.mark.parametrize("start", np.arange(2.2, 2.9, 0.1))
def test_in_an_about_turn_each_leg_swings_round_its_own_side(start):
    take = go([(0.2, 0), (1.2, 4), (start, 4), (start + 0.7, -4)], seconds=5, face_travel=True)
    down = np.linspace(0, 1, 9)[:, None, None]
    left, right = (
        take.joint(f"lower_leg.{side}") * (1 - down) + take.joint(f"foot.{side}") * down
        for side in "LR"
    )
    assert np.linalg.norm(left[:, None] - right, axis=-1).min() > 0.03


def test_in_a_cut_the_feet_land_outside_the_turn():
    take = go(3, [(1.3, 0), (1.6, 150), (1.9, 150), (2.2, 0)])
    plan, middle = take.plan, np.array([1.75 / TICK])
    step = np.abs((plan.steps.land + plan.steps.lift) / 2 - middle).argmin()
    x, y, heading = plan.journey.at(
        np.array([*plan.journey.path[:2], plan.journey.heading]),
        (plan.steps.land[step] + plan.steps.lift[step]) / 2,
    )
    assert ((plan.steps.place[step] - x - 1j * y) * np.exp(-1j * heading)).imag * LEG < -0.2


@given(shapes, st.floats(0.4, 1.35), st.floats(0.6, 1.1), st.sampled_from([90, -90, 75, -105]))
def test_a_quick_move_sideways_is_one_wide_step_and_its_closing(shape, metres, takes, bearing):
    speeds = [(1.5, 0), (1.5 + takes / 2, 2 * metres / takes), (1.5 + takes, 0)]
    take = go(speeds, bearing=bearing, shape=shape, seconds=5)
    soles = [take.sole(side) for side in "LR"]
    assert [steps(sole) for sole in soles] == [1, 1]
    assert take.plan.steps.side[2] == (bearing < 0)
    assert_no_slip(soles, max_scuff=0.007)
    assert min(sole[..., 2].min() for sole in soles) > -0.002
    assert take.centre[:, 2].min() > 0.6 * take.centre[0, 2]
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < 800


@given(
    st.lists(
        st.tuples(st.floats(0.3, 1.5), st.sampled_from([0, 0, 1.2, 2, 4])), min_size=7, max_size=9
    ),
    st.sampled_from([0, 90]),
    st.integers(0, 6 * FPS),
)
def test_a_pose_needs_no_more_of_the_journey_than_the_look_ahead(knots, bearing, frame):
    seconds, speeds = np.transpose(knots)
    placement = course(7, list(zip(np.cumsum(seconds), speeds, strict=True)), 0, bearing)
    seen = placement[: frame + round(LOOK_AHEAD * TICK * FPS)]
    whole, cut = (walk(mannequin(), each, slice(frame, frame + 1)) for each in (placement, seen))
    assert np.abs(whole.heads - cut.heads).max() < 1e-7
