"""Random journeys over random ground."""

import numpy as np
import pytest
import terrains
from contact import assert_no_slip, peak_acceleration, steps
from figures import FPS, LEG, SHAPES, course, mannequin, walk
from footfall.core.maths import quaternions as quat
from footfall.core.settings.steps import HIP_TILT
from hypothesis import given
from hypothesis import strategies as st

SECONDS = 6
FRAMES = slice(SECONDS * FPS)
shapes = st.sampled_from(SHAPES)
fitting_a_tread = st.sampled_from(SHAPES[:2])


def over_time(values, gaps=(0.6, 1.6)):
    knots = st.lists(st.tuples(st.floats(*gaps), values), min_size=4, max_size=6)
    return knots.map(
        lambda rows: list(zip(np.cumsum([t for t, _ in rows]), (v for _, v in rows), strict=True))
    )


def go(shape, speed, turn=0.0, bearing=0.0, height=terrains.level, **options):
    return walk(
        mannequin(shape), course(SECONDS, speed, turn, bearing), FRAMES, height=height, **options
    )


def feet_apart(left, right):
    return quat.length(left[:, ::9, None] - right[:, None, ::9]).min()


def assert_sound(take, height=terrains.level, knee=550, flies=False):
    soles = [take.sole(side) for side in "LR"]
    gaps = [terrains.gaps(sole, height) for sole in soles]
    lowest = np.minimum(gaps[0].min(1), gaps[1].min(1))
    assert np.isfinite(take.heads).all()
    # On the level, a few journeys in a thousand pass 5 mm.
    assert_no_slip(soles, height, max_scuff=0.007 if height is terrains.level else None)
    assert lowest.min() > -0.002
    assert flies or lowest.max() < 0.002
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < knee
    assert peak_acceleration(take.centre) < 40
    assert feet_apart(*soles) > 0.015


@given(
    shapes,
    over_time(st.one_of(st.just(0), st.floats(0.1, 1))),
    over_time(st.one_of(st.just(0), st.floats(-110, 110))),
    st.floats(-180, 180),
)
def test_starts_stops_and_turns_in_any_direction(shape, speed, turn, bearing):
    assert_sound(go(shape, speed, turn, bearing))


@given(shapes, over_time(st.floats(0, 5.5), gaps=(1.3, 2)), over_time(st.floats(-35, 35)))
def test_from_standing_to_sprinting_and_back(shape, speed, turn):
    assert_sound(go(shape, speed, turn), flies=True)


@given(
    shapes, st.floats(0.4, 1.6), st.floats(-25, 25), st.floats(-0.4, 0.4), st.floats(-0.25, 0.25)
)
def test_slopes(shape, speed, turn, along, across):
    height = terrains.slope(along, across)
    assert_sound(go(shape, speed, turn, height=height), height)


@given(shapes, st.floats(0.4, 1.6), st.floats(-25, 25), st.floats(0.01, 0.06), st.integers(0, 999))
def test_bumps(shape, speed, turn, size, seed):
    height = terrains.bumps(size, seed)
    assert_sound(go(shape, speed, turn, height=height), height)


@given(
    fitting_a_tread,
    st.floats(0.4, 1.4),
    st.sampled_from([-0.18, -0.13, 0.13, 0.18]),
    st.floats(0.28, 0.4),
    st.floats(1, 2),
    st.floats(-0.2, 0.2),
)
def test_stairs(shape, speed, rise, tread, start, skew):
    height = terrains.stairs(rise, tread, start=start, skew=skew)
    # Quick steps on stairs bend the knee harder than any walk on the level.
    assert_sound(go(shape, speed, height=height), height, knee=350 if speed < 0.7 else 550)


@given(shapes, st.floats(0.4, 0.8), st.floats(0.13, 0.19), st.floats(0.22, 0.3), st.floats(1, 1.6))
def test_down_short_treads_a_foot_rolls_on_the_edge(shape, speed, drop, tread, start):
    height = terrains.stairs(-drop, tread, start=start)
    take = go(shape, speed, height=height)
    soles = [take.sole(side) for side in "LR"]
    lowest = np.minimum(*(terrains.gaps(sole, height).min(1) for sole in soles))
    # The edge passes between the sole's vertices, and so the nearest is not quite still or down.
    assert_no_slip(soles, height, max_slide=0.002)
    assert -0.002 < lowest.min() <= lowest.max() < 0.007
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < 550


@given(
    shapes, st.floats(0.5, 1.5), st.floats(0.05, 0.22), st.floats(0.06, 0.2), st.floats(1.5, 2.5)
)
def test_low_obstacles(shape, speed, size, thickness, at):
    height = terrains.log(size, thickness, at)
    assert_sound(go(shape, speed, height=height), height)


@pytest.mark.parametrize("rise", [0.17, -0.17])
def test_at_an_easy_pace_each_foot_takes_the_next_tread(rise):
    plan = go(SHAPES[0], 0.6, height=terrains.stairs(rise, 0.3)).plan
    climbs = np.round(np.diff(plan.steps.height) * LEG / rise, 2)
    assert np.trim_zeros(climbs).tolist() == [1] * 6


@pytest.mark.parametrize("stop", np.linspace(2.6, 3.1, 5))
def test_a_stop_on_the_stairs_leaves_both_feet_on_treads(stop):
    height = terrains.stairs(0.17, 0.3)
    take = go(SHAPES[0], [(stop, 0.6), (stop + 0.5, 0)], height=height)
    assert_sound(take, height)
    for side in "LR":
        assert np.mean(terrains.gaps(take.sole(side)[-1], height) < 0.01) > 0.5


def test_uphill_steps_are_shorter_and_the_trunk_stays_with_gravity():
    flat, hill = (go(SHAPES[0], 1.2, height=terrains.slope(grade, 0)) for grade in (0, 0.4))
    assert np.diff(hill.plan.steps.land)[10] < 0.9 * np.diff(flat.plan.steps.land)[10]
    x, _, z = (hill.joint("head") - hill.centre).mean(0)
    assert 0 < np.degrees(np.arctan2(x, z)) < 10


@pytest.mark.parametrize("limit", [0, 2, 6])
def test_across_a_slope_the_hips_tilt_up_to_their_limit(limit):
    take = go(SHAPES[0], 1.1, height=terrains.slope(0, 0.3), settings={HIP_TILT: np.radians(limit)})
    _, y, z = (take.joint("upper_leg.L") - take.joint("upper_leg.R")).mean(0)
    assert np.degrees(np.arctan2(z, y)) == pytest.approx(limit, abs=0.3)


@pytest.mark.parametrize(
    ("bearing", "turn", "side"), [(90, 0, 0), (-90, 0, 1), (0, 90, 0), (0, -90, 1)]
)
def test_the_leg_on_the_side_of_the_move_leads_once_the_weight_is_off_it(bearing, turn, side):
    take = go(SHAPES[0], [(1, 0), (1.5, 0.5 * bool(bearing))], [(1, 0), (1.5, turn)], bearing)
    assert take.plan.steps.side[2] == side


def test_the_weight_shifts_onto_the_standing_foot_before_a_start():
    take = go(SHAPES[0], [(2, 0), (2.6, 1.3)])
    leading = "LR"[take.plan.steps.side[2]]
    lifts = np.argmax(take.sole(leading)[..., 2].min(1) > 0.003)
    assert take.centre[lifts + 6, 1] * (1 if leading == "R" else -1) > 0.015


def test_a_speed_that_hovers_round_a_threshold_does_not_flicker():
    def hovering(middle):
        return [(0.25 * k, middle * (1 + 0.03 * (-1) ** k)) for k in range(60)]

    assert np.ptp(go(SHAPES[0], hovering(2.03)).plan.cadence.running) < 1e-9
    assert steps(go(SHAPES[0], hovering(0.03)).sole("L")) <= 3


def test_in_a_curve_the_body_banks_and_the_head_leads():
    take = go(SHAPES[0], 3.5, 40)
    travel = quat.unit(np.gradient(take.centre, axis=0))
    inward = np.cross((0, 0, 1), travel)
    assert np.mean(quat.dot(take.joint("head") - take.joint("foot.R"), inward)) > 0.2
    gaze = quat.rotate(take.turns[take.figure.roles["head"]], np.array([1.0, 0, 0]))
    assert np.mean(quat.dot(gaze, inward)) > 0.08


def test_a_backward_step_lands_toe_first():
    sole = go(SHAPES[0], 0.9, bearing=180).sole("L")
    down = sole[..., 2].min(1) < 0.001
    for frame in np.flatnonzero(down[1:] & ~down[:-1]) + 1:
        assert sole[frame, sole[frame, :, 2].argmin(), 0] > sole[frame, :, 0].mean()


@pytest.mark.parametrize("bearing", [70, 77, 87, 105])
def test_big_feet_breaking_into_a_fast_sidestep_do_not_tread_on_each_other(bearing):
    take = go(SHAPES[2], [(1.2, 0), (2.6, 1.1), (3.3, 1.1), (4.5, 0), (5.7, 1.1)], bearing=bearing)
    assert feet_apart(take.sole("L"), take.sole("R")) > 0.015
