"""Polylines, speed profiles, steering and crowds, on any input."""

from itertools import pairwise, repeat

import numpy as np
import pytest
from footfall.core.maths.signals import GRID, derivative
from footfall.core.paths import keyboard
from footfall.core.paths.crowd import GAP, Crowd, spread
from footfall.core.paths.polyline import build_polyline
from footfall.core.paths.speed_profile import (
    FASTEST_TURN,
    Itinerary,
    profile_at_speed,
    profile_to_arrive,
)
from footfall.core.paths.splines import bezier_line
from footfall.core.paths.stroke import fit_stroke
from hypothesis import given
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)
KEYS = "FORWARD", "BACK", "LEFT", "RIGHT", "STEP_LEFT", "RUN"


def zigzag(seed, turn=2.0):
    """Straight runs of 3 to 6 legs, with corners of up to `turn` radians to alternate sides."""
    random = np.random.default_rng(seed)
    headings = random.uniform(0, turn / 2, 5) * (1, -1, 1, -1, 1) + random.uniform(0, 7)
    flat = np.append(0, np.cumsum(random.uniform(3, 6, 5) * np.exp(1j * headings)))
    return np.column_stack([flat.real, flat.imag, 0 * flat.real])


def distances(points, line):
    dense = np.concatenate([np.linspace(a, b, 200) for a, b in pairwise(line)])
    return np.linalg.norm(points[:, None] - dense, axis=2).min(1)


@given(seeds, st.floats(-1, 1), st.booleans())
def test_a_lane_keeps_its_distance_round_any_corner(seed, lane, turn_back):
    polyline = build_polyline(line := zigzag(seed), False, lane, turn_back)
    assert distances(polyline.points.T[::4], line) == pytest.approx(abs(lane), abs=0.3)
    assert polyline.closed == turn_back


@given(seeds, st.floats(0.1, 2), st.floats(0.05, 0.6), st.booleans())
def test_a_profile_is_within_its_speed_its_push_and_its_rate_of_turning(seed, speed, push, stop):
    polyline = build_polyline(zigzag(seed), False)
    itinerary = Itinerary(polyline, 0, polyline.length, ((5.0, 3.0),) * stop, push)
    profile = profile_at_speed(itinerary, repeat(speed))
    gone = profile.at(np.arange(-4, profile.arrival / GRID + 4) * GRID)
    assert (gone[0], gone[-1]) == pytest.approx((0, polyline.length), abs=1e-6)
    assert -1e-9 <= derivative(gone).min() <= derivative(gone).max() <= speed + 1e-9
    assert np.abs(derivative(derivative(gone))).max() < 1.15 * push
    assert np.abs(derivative(polyline.at(polyline.heading, gone))).max() < 1.4 * FASTEST_TURN


@given(seeds, st.floats(1.01, 10))
def test_any_arrival_after_the_soonest_is_met(seed, leisure):
    polyline = build_polyline(zigzag(seed), False)
    itinerary = Itinerary(polyline, 0, polyline.length, ((4.0, 6.0),))
    wanted = profile_at_speed(itinerary, repeat(4.0)).arrival * leisure
    profile = profile_to_arrive(itinerary, wanted, 4.0)
    assert profile.arrival * profile.stretch == pytest.approx(wanted)
    assert profile.stretch == pytest.approx(1, abs=0.01)


@given(seeds)
def test_a_profile_so_far_does_not_depend_on_later_speeds(seed):
    polyline = build_polyline(zigzag(seed), False, 0.4, turn_back=True)
    itinerary = Itinerary(polyline, 1, np.inf, ((4.0, 1.0),))
    speeds, times = np.repeat(np.random.default_rng(seed).random(20), 100), np.arange(60.0)
    short, long = (profile_at_speed(itinerary, each.tolist()) for each in (speeds[:1000], speeds))
    assert short.at(times) == pytest.approx(long.at(times))


@given(st.lists(st.sets(st.sampled_from(KEYS)), min_size=2, max_size=8), st.floats(0.03, 0.2))
def test_steering_is_smooth_and_no_key_changes_the_past(presses, step):
    rates = np.repeat([keyboard.rates_for(each, 0.45, 1.2) for each in [(), *presses]], 20, 0)
    gone, turned = keyboard.steer(rates, 0.3, step)
    assert keyboard.steer(rates[:-20], 0.3, step)[0] == pytest.approx(gone[:-20])
    assert np.abs(np.diff(gone, 2)).max() / step**2 < 0.9
    assert np.abs(np.diff(turned)).max() / step <= keyboard.TURN + 1e-9


@given(seeds)
def test_a_fitted_stroke_stays_on_the_stroke(seed):
    fit = fit_stroke(stroke := zigzag(seed, turn=1.5))
    line = bezier_line(fit.points, fit.before, fit.after, fit.closed)
    assert distances(line[::4], stroke).max() < 0.2
    assert len(fit.points) <= 4 * len(stroke)


@given(st.integers(0, 10**6), st.integers(1, 8), st.integers(1, 5), st.booleans())
def test_members_of_a_lane_are_spaced_and_models_are_shared_evenly(seed, count, lanes, both_ways):
    line = np.array([[0.0, 0, 0], [30, 0, 0]])
    members = spread(Crowd(count, lanes, 1, both_ways, 0, seed), [(line, False)], 2)
    assert len({each.seed for each in members}) == count
    assert sum(each.model for each in members) == count // 2
    for lane in {each.lane for each in members}:
        polyline = build_polyline(line, False, lane.offset, lane.turn_back)
        starts = np.sort([each.start for each in members if each.lane == lane]) * polyline.length
        assert np.diff(starts, append=starts[0] + polyline.length).min() >= GAP - 1e-9
