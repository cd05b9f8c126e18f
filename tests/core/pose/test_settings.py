"""Whatever the sliders say, and however they are keyed, the feet stay planted and nothing pops."""

from dataclasses import replace

import numpy as np
import pytest
from contact import assert_no_slip, peak_acceleration, steps
from figures import FPS, LEG, SHAPES, TICK, course, mannequin, named, walk
from footfall.core.analysis.stats import count_strides
from footfall.core.files.presets import read_preset
from footfall.core.maths import quaternions as quat
from footfall.core.settings import BY_PATH, IN_PRESETS, SETTINGS, Settings
from footfall.core.settings.kinds import Stage
from hypothesis import given
from hypothesis import strategies as st
from tooling.environment import ROOT

SECONDS = 6
FRAMES = slice(SECONDS * FPS)
PRESETS = {
    path.stem: read_preset(path.read_bytes()) for path in sorted(ROOT.glob("presets/*.json"))
}
OF_THE_BODY = [each for each in IN_PRESETS if each.stage is not Stage.JOURNEY] + [
    BY_PATH["movement.crouch"]
]
START_AND_STOP = [(0.5, 0), (1.2, 1.3), (4, 1.3), (4.8, 0)]


def keyed(placement, values):
    return Settings(values, placement.times, TICK)


def assert_planted(take, max_scuff=None):
    for side in "LR":
        sole = take.sole(side)
        assert_no_slip([sole], max_scuff=max_scuff)
        assert sole[..., 2].min() > -0.001


def joints(take, *roles):
    return np.stack([take.joint(role) for role in roles], 1)


def test_every_setting_has_a_tooltip_and_a_default_within_its_limits():
    for each in SETTINGS:
        assert len(each.tooltip) > 20
        assert not each.tooltip.endswith(".")
        assert each.minimum <= each.default <= each.maximum


@pytest.mark.parametrize("setting", OF_THE_BODY, ids=lambda setting: setting.path)
def test_each_end_of_a_slider_keeps_the_feet_planted(setting):
    by_hand = named(movement__cadence_from_speed=setting.name != "cadence")
    placement = course(3, 3.5 if setting.group == "run" else 1.3)
    for value in {setting.minimum, setting.maximum} - {setting.default}:
        take = walk(mannequin(), placement, slice(3 * FPS), by_hand | {setting: value})
        assert_planted(take)
        assert max(peak_acceleration(take.knee(side)) for side in "LR") < 900


@given(st.sampled_from(SHAPES), st.integers(0, 10**6), st.floats(0.3, 4.5), st.floats(-25, 25))
def test_any_mixture_of_settings_keeps_the_feet_planted(shape, seed, speed, turn):
    random = np.random.default_rng(seed)
    values = {
        each: random.choice(
            [each.minimum, each.maximum, random.uniform(each.minimum, each.maximum)]
        )
        for each in OF_THE_BODY
        if random.random() < 0.6
    }
    speeds = [(0.5, 0), (0.8 + speed / 3, speed)]
    # A few mixtures in a thousand scuff more than 5 mm.
    assert_planted(
        walk(mannequin(shape), course(4, speeds, turn), slice(4 * FPS), values), max_scuff=0.007
    )


@pytest.mark.parametrize(
    ("shape", "speed", "turn", "values"),
    [
        (1, 2.26, 0, named(
            movement__crouch=1, movement__duty_factor=1.25, run__threshold=1.204,
            legs__step_length=1.4, legs__forward_bias=-0.2, legs__toe_off=0.3,
            left_leg__stance_time=1.2,
        )),
        (1, 3.59, -17, named(
            legs__step_width=2.369, legs__toe_off=0.3, right_leg__step_length=1.5,
            left_leg__stance_time=0.6, right_leg__stance_time=0.6, knees__stance_bend=1.222,
            pelvis__bob=3,
        )),
    ],
)  # fmt: skip
def test_a_low_body_that_gathers_speed_leaves_no_foot_out_of_reach(shape, speed, turn, values):
    speeds = [(0.5, 0), (0.8 + speed / 3, speed)]
    take = walk(mannequin(SHAPES[shape]), course(4, speeds, turn), slice(4 * FPS), values)
    assert_planted(take)
    assert take.centre[:, 2].min() > 0.2


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_keeps_the_feet_planted_and_is_like_no_other(name):
    assert_planted(walk(mannequin(), course(SECONDS, START_AND_STOP), FRAMES, PRESETS[name]))

    def signature(preset):
        take = walk(mannequin(), course(4, 1.1), slice(4 * FPS), PRESETS[preset])
        at = joints(take, "head", "hand.L", "hand.R", "lower_leg.L", "foot.L", "foot.R")
        at = at - take.centre[:, None]
        return np.array([at.min(0), at.max(0)])

    own = signature(name)
    assert min(np.abs(signature(other) - own).max() for other in PRESETS if other != name) > 0.1


@pytest.mark.parametrize(
    "setting",
    [*OF_THE_BODY, *named(movement__phase_offset=0, variation__seed=0)],
    ids=lambda setting: setting.path,
)
def test_a_stepped_key_from_end_to_end_neither_pops_nor_slides(setting):
    placement = course(4, 3.5 if setting.group == "run" else 1.2)
    values = named(
        movement__cadence_from_speed=setting.name != "cadence",
        variation__drift=setting.name == "seed",
    )
    values[setting] = np.where(placement.times < 2 / TICK, setting.minimum, setting.maximum)
    take = walk(mannequin(), placement, slice(4 * FPS), keyed(placement, values))
    assert_planted(take)
    # A jump of 5 cm within one frame would be an acceleration of 180.
    for role in ("head", "hand.L", "hand.R", "hips"):
        assert peak_acceleration(take.joint(role)) < 180
    assert max(peak_acceleration(take.joint(f"foot.{side}")) for side in "LR") < 330


@given(st.floats(0.9, 3.2), st.floats(0.5, 1.4))
def test_step_length_yields_to_a_cadence_set_by_hand(cadence, length):
    values = named(
        movement__cadence_from_speed=0, movement__cadence=cadence, legs__step_length=length
    )
    take = walk(mannequin(), course(SECONDS, 0.7), FRAMES, values)
    assert_planted(take)
    assert 1 / np.median(np.diff(take.plan.steps.land)) / TICK == pytest.approx(cadence, rel=1e-3)


def test_a_cadence_too_slow_for_the_speed_is_raised():
    values = named(movement__cadence_from_speed=0, movement__cadence=0.85)
    take = walk(mannequin(), course(SECONDS, 1.8), FRAMES, values)
    assert_planted(take, max_scuff=0.0055)  # steps at full stretch scuff 5.1 mm
    assert steps(take.sole("L")) > 0.6 * SECONDS


def test_one_leg_can_take_shorter_lower_steps_than_the_other():
    values = named(left_leg__step_length=0.6, left_leg__step_height=0.2, right_leg__step_height=2.5)
    take = walk(mannequin(), course(SECONDS, 1.1), FRAMES, values)
    plan = take.plan.steps
    left, right = (np.median(np.diff(plan.place.real)[plan.side[1:] == side]) for side in (0, 1))
    assert left / right == pytest.approx(0.6, abs=0.02)
    assert take.sole("R")[..., 2].min(1).max() > take.sole("L")[..., 2].min(1).max() + 0.04


def test_the_knee_bends_bend_the_knees():
    def knee(**values):
        return np.degrees(
            walk(mannequin(), course(3, 1.2), slice(3 * FPS), named(**values)).knee("L")
        )

    assert knee(knees__stance_bend=np.radians(40)).min() > 35
    assert knee(knees__swing_bend=2).max() > knee().max() + 15
    assert knee(left_leg__knee_bend=0).max() < knee().max() - 8


@pytest.mark.parametrize("speeds", [1.3, [(0.5, 0), (1.2, 1.3)]])
def test_a_phase_offset_moves_the_footfalls_even_after_a_standing_start(speeds):
    late = np.array([8 / TICK])
    before, after = (
        count_strides(walk(mannequin(), course(9, speeds), slice(2), values).plan, late)[0]
        for values in ({}, named(movement__phase_offset=0.6))
    )
    assert (after - before) % 1 == pytest.approx(0.3, abs=0.005)


def test_a_seed_always_gives_the_same_variation_and_another_seed_another():
    a, again, b = (
        walk(
            mannequin(),
            course(3, 1.2),
            slice(3 * FPS),
            named(variation__drift=1, variation__seed=seed),
        )
        for seed in (1, 1, 2)
    )
    assert np.abs(a.heads - again.heads).max() < 1e-12
    assert np.abs(a.heads - b.heads).max() > 0.1
    assert np.std(np.diff(a.plan.steps.land)) * TICK > 0.01


def test_idling_and_variation_repeat_exactly_over_a_loop():
    placement = course(9, 0)
    settings = keyed(placement, named(variation__drift=1, variation__jitter=1, variation__seed=5))
    take = walk(mannequin(), placement, slice(8 * FPS), replace(settings, loop=4 / TICK))
    head = take.joint("head")
    assert np.abs(head[: 4 * FPS] - head[4 * FPS :]).max() < 2e-4 < np.ptp(head, axis=0).max() / 50


@given(st.sampled_from(list(PRESETS)), st.integers(0, 5 * FPS), st.integers(1, 60))
def test_any_stretch_of_a_preset_comes_out_the_same_alone(name, first, count):
    placement = course(SECONDS, START_AND_STOP, 15)
    whole = walk(mannequin(), placement, FRAMES, PRESETS[name])
    part = walk(mannequin(), placement, slice(first, first + count), PRESETS[name])
    assert np.abs(part.heads - whole.heads[:, first : first + count]).max() < 1e-6


def test_soft_legs_keep_a_swinging_knee_from_straightening_and_leave_a_planted_one():
    plain, soft = (
        walk(mannequin(), course(3, 1.3), slice(3 * FPS), named(reach__soft_legs=amount))
        for amount in (0, 0.15)
    )
    planted = plain.sole("L")[..., 2].min(1) < 1e-4
    assert np.abs(soft.knee("L") - plain.knee("L"))[planted].max() < 0.02
    assert np.degrees(soft.knee("L") - plain.knee("L")).max() > 8
    assert quat.length(soft.joint("foot.L") - plain.joint("foot.L")).max() < 0.06 * LEG
