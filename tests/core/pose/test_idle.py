"""A character that waits is alive."""

import numpy as np
from contact import assert_no_slip, peak_acceleration, steps
from figures import FPS, SHAPES, TICK, course, mannequin, named, walk
from footfall.core.journey.cues import Cues, Jump, Pin
from footfall.core.journey.trace import LOOK_AHEAD
from hypothesis import given
from hypothesis import strategies as st
from physique import grounded, joint_motion, rise
from terrains import level, stairs

SECONDS = 40
FRAMES = slice(SECONDS * FPS)
STOPS = [(1, 1.2), (1.8, 0), (36, 0), (37, 1.2)]
seeds = st.integers(0, 10**6)


def wait(speed=0, shape=SHAPES[0], height=level, pins=(), frames=FRAMES, **values):
    placement = course(SECONDS, speed)
    return walk(mannequin(shape), placement, frames, named(**values), height, cues=Cues(pins=pins))


def test_it_stands_on_one_leg_with_the_other_slack_and_its_shoulders_against_its_hips():
    take = wait()
    hips, shoulders = rise(take, "upper_leg"), rise(take, "upper_arm")
    assert np.corrcoef(hips, shoulders)[0, 1] < -0.95
    for side, other, sign in (("L", "R", 1), ("R", "L", -1)):
        frame = (sign * hips).argmax()
        assert sign * take.centre[frame, 1] > 0.035
        assert np.degrees(take.knee(side)[frame]) < 12 < 18 < np.degrees(take.knee(other)[frame])


def test_it_glances_about_by_as_much_as_is_asked():
    none, usual, more = (joint_motion(wait(idle__glances=n), "hips", "head") for n in (0, 1, 2))
    assert none + 3 < usual < more / 1.4
    assert 5 < usual < 16


def test_with_no_liveliness_it_is_a_statue():
    assert np.ptp(wait(idle__liveliness=0).heads, axis=1).max() < 1e-9


@given(st.sampled_from(SHAPES), seeds, st.floats(0, 2.5))
def test_it_moves_a_foot_only_when_its_weight_is_on_the_other(shape, seed, shift):
    take = wait(shape=shape, variation__seed=seed, idle__foot_moves=1.5, idle__weight_shift=shift)
    soles = [take.sole(side) for side in "LR"]
    assert 2 <= sum(map(steps, soles)) <= 5
    assert_no_slip(soles)
    left, right = grounded(take)
    assert (left | right).all()
    assert (take.centre[~left, 1] < -0.03).all()
    assert (take.centre[~right, 1] > 0.03).all()
    assert max(np.ptp(sole, axis=0).max() for sole in soles) < 0.16
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < 300


@given(seeds)
def test_moving_a_foot_changes_no_other_step(seed):
    moving, still = (
        wait(STOPS, frames=slice(1), variation__seed=seed, idle__foot_moves=n).plan.steps
        for n in (1.5, 0)
    )
    assert moving.idle.any()
    assert np.array_equal(moving.place[~moving.idle], still.place)
    assert np.array_equal(moving.land[~moving.idle], still.land)


@given(seeds, st.floats(9, 26), st.booleans())
def test_a_jump_or_a_dodge_leaves_from_wherever_the_wait_has_put_the_feet(seed, second, jumps):
    speeds = 0 if jumps else [(second, 0), (second + 0.4, 2), (second + 0.8, 0)]
    cues = Cues(jumps=(Jump(second / TICK, 0.4),) if jumps else ())
    values = named(variation__seed=seed, idle__foot_moves=1.5)
    take = walk(mannequin(), course(30, speeds, 0, 90), slice(8 * FPS, 30 * FPS), values, cues=cues)
    assert_no_slip([take.sole(side) for side in "LR"], max_scuff=0.007)
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < 1000
    assert max(peak_acceleration(take.joint(f"foot.{side}")) for side in "LR") < 200


def test_a_pinned_foot_and_feet_on_stairs_stay_put():
    planned = wait(STOPS, idle__foot_moves=0).plan.steps
    last = np.flatnonzero(planned.land < 10 / TICK)[-2:]
    pins = tuple(
        Pin(planned.land[k], planned.side[k], planned.place[k], planned.yaw[k]) for k in last
    )
    pinned = wait(STOPS, pins=pins, idle__foot_moves=1.5).plan
    assert len(pinned.pinned) == 2
    assert not pinned.steps.idle.any()
    assert not wait(
        STOPS, height=stairs(0.15, 0.28, start=0.7), idle__foot_moves=1.5
    ).plan.steps.idle.any()


@given(seeds, st.floats(8, 14), st.integers(5 * FPS, 13 * FPS))
def test_a_wait_needs_no_more_of_the_journey_than_the_look_ahead(seed, leaves, frame):
    placement, values = course(15, [(leaves, 0), (leaves + 1, 1.3)]), named(variation__seed=seed)
    seen = placement[: frame + round(LOOK_AHEAD * TICK * FPS)]
    whole, cut = (
        walk(mannequin(), each, slice(frame, frame + 1), values) for each in (placement, seen)
    )
    assert np.abs(whole.heads - cut.heads).max() < 1e-7
