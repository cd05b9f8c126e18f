"""Crouching, jumping and pins."""

import numpy as np
import pytest
from contact import assert_no_slip, peak_acceleration
from figures import FPS, LEG, SHAPES, TICK, course, mannequin, walk
from footfall.core.journey.cues import Cues, Jump, Pin
from footfall.core.journey.trace import LOOK_AHEAD
from footfall.core.settings import Settings
from footfall.core.settings.crouch_and_jump import AUTO_JUMP, CROUCH
from hypothesis import given
from hypothesis import strategies as st
from physique import lean
from terrains import gaps, level

SECONDS = 6
FRAMES = slice(SECONDS * FPS)
shapes = st.sampled_from(SHAPES)


def directed(speed, values=None, height=level, shape=SHAPES[0], frames=FRAMES, turn=0, **cues):
    placement = course(SECONDS, speed, turn)
    settings = Settings(values or {}, placement.times, TICK)
    return walk(mannequin(shape), placement, frames, settings, height, cues=Cues(**cues))


def assert_planted(take, height=level, max_scuff=None):
    soles = [take.sole(side) for side in "LR"]
    assert_no_slip(soles, height, max_scuff=max_scuff)
    assert min(gaps(sole, height).min() for sole in soles) > -0.002


def airborne(take, height=level):
    """The longest run of frames with neither foot down."""
    up = np.minimum(*(gaps(take.sole(side), height).min(1) for side in "LR")) > 0.001
    edges = np.flatnonzero(np.diff(up, prepend=False, append=False)).reshape(-1, 2)
    return slice(*edges[np.diff(edges).argmax()])


def jump(second, metres):
    return Jump(second / TICK, metres / LEG)


def ledges(near, far, drop=0.0):
    return lambda x, _y: np.where(x < near, 0.0, np.where(x < far, -50.0, -drop))


@given(shapes, st.floats(0, 3.5), st.floats(0.3, 1))
def test_a_keyed_crouch_lowers_the_hips_and_keeps_the_feet_planted(shape, speed, depth):
    keyed = np.interp(course(SECONDS, speed).times * TICK, (1, 1.5, 4, 4.01), (0, depth, depth, 0))
    take = directed(speed, {CROUCH: keyed}, shape=shape)
    assert_planted(take, max_scuff=0.006)  # a few crouches in a thousand pass 5 mm
    upright, low = (take.centre[second * FPS :][:FPS, 2].mean() for second in (5, 2))
    assert upright - low > 0.12 * depth


@given(shapes, st.floats(0, 5), st.floats(2, 3), st.floats(0.2, 0.8), st.floats(-15, 15))
def test_a_jump_leaves_on_its_frame_flies_ballistically_and_lands_planted(
    shape, speed, second, height, turn
):
    take = directed(speed, shape=shape, turn=turn, jumps=(jump(second, height),))
    assert_planted(take, max_scuff=0.006)  # about one jump in a thousand passes 5 mm
    flight = airborne(take)
    assert flight.start == pytest.approx(second * FPS, abs=3)
    assert flight.stop - flight.start == pytest.approx(2 * (2 * height / 9.81) ** 0.5 * FPS, abs=5)
    falling = np.diff(take.centre[flight, 2][2:-2], 2) * FPS**2
    assert np.median(falling) == pytest.approx(-9.81, abs=0.3)
    assert peak_acceleration(take.centre) < 80
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < 1000


@pytest.mark.parametrize("height", [0.2, 0.7])
def test_a_standing_jump_leaves_at_full_stretch_and_is_not_symmetric(height):
    take = directed(0, jumps=(jump(2, height),))
    flight = airborne(take)
    assert np.degrees(take.knee("L")[flight][:4]).min() < 22
    x, _, z = (take.joint("toes.L") - take.joint("foot.L"))[flight].T
    assert np.degrees(np.arctan2(z, x)).min() > -100  # the toes point down, and never back
    for limb in ("foot", "hand"):
        apart = (take.joint(f"{limb}.L") - take.joint(f"{limb}.R"))[flight, ::2]
        assert np.abs(apart).max() > 0.05


def test_after_a_landing_the_chest_goes_on_down_when_the_hips_have_stopped():
    take = directed(0, jumps=(jump(2, 0.5),))
    after = slice(airborne(take).stop, None)
    assert lean(take)[0, after].argmax() > take.centre[after, 2].argmin() + 1


def test_a_standing_jump_winds_up_and_lands_deeper_from_higher():
    def lowest(height):
        hips = directed(0, jumps=(jump(2, height),)).centre[:, 2]
        return (
            hips[0] - hips[: 2 * FPS].min(),
            hips[0] - hips[2 * FPS + 5 :].min(),
            hips[-1] - hips[0],
        )

    (wind_up, soft, after), (_, hard, _) = lowest(0.15), lowest(0.8)
    assert min(wind_up, soft, hard - soft) > 0.07
    assert abs(after) < 0.01


@given(st.floats(0, 4), st.floats(0.2, 1.6))
def test_jumps_in_quick_succession_are_each_made_whole_or_not_at_all(speed, later):
    take = directed(speed, jumps=(jump(2, 0.25), jump(2 + later, 0.25)))
    assert_planted(take)
    assert len(take.plan.ground.flights) == 2 or later < 0.9
    assert peak_acceleration(take.centre) < 80


@given(shapes, st.floats(0.7, 4.5), st.floats(0.6, 1.4), st.floats(2, 2.5), st.floats(-0.3, 0.6))
def test_auto_jump_takes_a_gap_with_no_foot_in_it(shape, speed, width, second, drop):
    height = ledges(speed * second, speed * second + width, drop)
    take = directed(speed, {AUTO_JUMP: 1}, height, shape)
    assert_planted(take, height)
    assert len(take.plan.ground.flights) == 1
    assert not take.plan.steps.missed.any()


@given(st.floats(0.6, 4), st.floats(0.6, 3))
def test_auto_jump_drops_off_a_ledge_to_the_floor_below(speed, drop):
    height = ledges(2 * speed, 2 * speed, drop)
    take = directed(speed, {AUTO_JUMP: 1}, height)
    assert_planted(take, height)
    assert take.sole("L")[-FPS:, :, 2].min() == pytest.approx(-drop, abs=0.001)


def test_nothing_is_jumped_unless_asked_nor_a_gap_that_a_step_spans_nor_a_wall():
    def wall(x, _y):
        return np.where(np.abs(x - 3) < 0.4, 0.9, 0)

    assert not directed(1.2, height=ledges(3, 4)).plan.ground.flights
    assert not directed(1.2, {AUTO_JUMP: 1}, ledges(3, 3.25)).plan.ground.flights
    assert not directed(1.2, {AUTO_JUMP: 1}, wall).plan.ground.flights


def test_a_jump_lands_on_a_box_too_high_to_step_on():
    height = ledges(3.2, 3.2, -0.6)
    take = directed(1.3, height=height, jumps=(jump(2, 0.5),))
    assert_planted(take, height)
    assert take.sole("R")[-FPS:, :, 2].min() == pytest.approx(0.6, abs=0.001)


def pin_of(plan, second, moved=0j, turned=0.0, later=0.0):
    steps = plan.steps
    step = np.abs(steps.land - second / TICK).argmin()
    place = steps.place[step] + moved / LEG
    return step, Pin(
        steps.land[step] + later / TICK, steps.side[step], place, steps.yaw[step] + turned
    )


@given(
    shapes,
    st.floats(0.5, 3.5),
    st.floats(-0.25, 0.25),
    st.floats(0, 0.25),
    st.floats(-0.6, 0.6),
    st.floats(-0.04, 0.04),
)
def test_a_pinned_foot_lands_where_and_when_it_is_pinned(shape, speed, ahead, out, turned, later):
    plain = directed(speed, shape=shape)
    side = pin_of(plain.plan, 3)[1].side
    step, pin = pin_of(plain.plan, 3, complex(ahead, out * (1 - 2 * side)), turned, later)
    take = directed(speed, shape=shape, pins=(pin,))
    steps, before = take.plan.steps, plain.plan.steps
    assert (steps.land[step], steps.place[step], steps.yaw[step]) == pytest.approx(
        (pin.time, pin.place, pin.yaw)
    )
    assert_planted(take)
    far = np.abs(np.arange(len(steps.land)) - step) >= 3
    assert np.abs(steps.place - before.place)[far].max() < 1e-12


def test_the_neighbours_and_the_body_go_part_of_the_way_to_a_pin():
    plain = directed(1.2)
    step, pin = pin_of(plain.plan, 3, 0.3j)
    take = directed(1.2, pins=(pin,))
    shifts = (take.plan.steps.place - plain.plan.steps.place)[step - 2 : step + 3].imag * LEG
    assert shifts == pytest.approx([0.1, 0.2, 0.3, 0.2, 0.1], abs=0.01)
    assert 0.15 < (take.centre - plain.centre)[:, 1].max() < 0.3


@pytest.mark.parametrize("change", [{"moved": 0.9}, {"turned": 2.5}, {"later": 30}])
def test_a_pin_that_is_left_behind_is_not_obeyed(change):
    plain = directed(1.2)
    take = directed(1.2, pins=(pin_of(plain.plan, 3, **change)[1],))
    assert not take.plan.pinned
    assert np.abs(take.heads - plain.heads).max() < 1e-12


def test_every_step_of_a_run_of_them_can_be_pinned():
    plain = directed(1.1)
    pins = tuple(
        pin_of(plain.plan, land * TICK, 0.12 * (-1) ** k + 0.1j)[1]
        for k, land in enumerate(plain.plan.steps.land[10:16])
    )
    take = directed(1.1, pins=pins)
    assert [take.plan.steps.place[take.plan.pinned[pin]] for pin in pins] == pytest.approx(
        [pin.place for pin in pins]
    )
    assert_planted(take)


@given(st.floats(0, 3), st.integers(0, 5 * FPS), st.integers(1, 60))
def test_any_stretch_of_a_jump_comes_out_the_same_alone(speed, first, count):
    whole, part = (
        directed(speed, frames=rows, jumps=(jump(2.5, 0.4),))
        for rows in (FRAMES, slice(first, first + count))
    )
    assert np.abs(part.heads - whole.heads[:, first : first + count]).max() < 1e-6


@pytest.mark.parametrize("speed", [0.45, 1.2])
def test_a_jump_changes_no_pose_that_is_made_before_it_can_be_seen(speed):
    whole, cues = course(9, speed), Cues(jumps=(jump(8, 0.8),))
    settings = Settings(times=whole.times, tick=TICK)
    for frame in range(3 * FPS, 7 * FPS, FPS // 2):
        seen = whole[: frame + round(LOOK_AHEAD * TICK * FPS)]
        near, far = (
            walk(mannequin(), each, slice(frame, frame + 1), settings, cues=cues)
            for each in (seen, whole)
        )
        assert np.abs(near.heads - far.heads).max() < 1e-6
