import numpy as np
import pytest
from footfall.core.settings import BY_PATH
from footfall.core.settings.control import STYLE_SEED, STYLE_VARIATION
from footfall.core.settings.styles import (
    IN_STYLES,
    SHAPES,
    Response,
    Style,
    conflicts,
    differences,
    mix_styles,
)
from hypothesis import given
from hypothesis import strategies as st

LEAN, HEIGHT, SWING = (BY_PATH[path] for path in ("torso.lean", "legs.step_height", "arms.swing"))
responses = st.builds(Response, st.sampled_from(list(SHAPES)), st.floats(0, 0.9), st.floats(0, 1))


@given(responses)
def test_a_response_rises_from_none_to_all(response):
    taken = response(np.linspace(0, 1, 201))
    assert (taken[0], taken[-1]) == (0, pytest.approx(1))
    assert np.diff(taken).min() > -1e-12
    assert response(response.onset) == 0


def test_snap_holds_a_style_back_and_then_brings_it_all():
    assert Response()(0.2) == pytest.approx(0.2)
    assert Response(snap=1)(0.2) < 0.001
    assert Response(snap=1)(0.8) > 0.999


def test_styles_add_to_the_characters_own_settings_and_stay_within_the_limits():
    stoop, stamp = Style("stoop", {LEAN: 0.2, SWING: -3}), Style("stamp", {HEIGHT: 2, LEAN: 0.1})
    mixed = mix_styles({LEAN: 0.1, HEIGHT: 1.5}, [(stoop, 1.0), (stamp, 0.5)])
    assert mixed == pytest.approx({LEAN: 0.35, HEIGHT: 2.5, SWING: 0})


def test_a_part_follows_its_own_response():
    style = Style("a", {LEAN: 0.2, HEIGHT: 1}, parts={"legs": Response(onset=0.6)})
    assert mix_styles({}, [(style, 0.5)]) == pytest.approx({LEAN: 0.1, HEIGHT: 1})


@given(st.integers(0, 10**6))
def test_variation_is_seeded_and_adds_nothing_to_a_weight_of_zero(seed):
    style, values = Style("a", {}), {STYLE_VARIATION: 1, STYLE_SEED: seed}
    shares = style.shares(0.5, values)
    assert (
        shares
        == style.shares(0.5, dict(values))
        != style.shares(0.5, values | {STYLE_SEED: seed + 1})
    )
    assert len(set(map(float, shares.values()))) == len(shares)
    assert not any(style.shares(0.0, values).values())


def test_only_settings_that_are_pulled_opposite_ways_conflict():
    a, b, c = (
        Style(name, changes)
        for name, changes in {
            "a": {LEAN: 1, SWING: 1},
            "b": {LEAN: -1, SWING: 2},
            "c": {HEIGHT: -1},
        }.items()
    )
    assert conflicts([a, b, c]) == [("a", "b", [LEAN])]


def test_a_capture_ignores_the_noise_of_single_precision():
    own = {each: each.default for each in IN_STYLES}
    stored = {each: float(np.float32(value)) for each, value in own.items()}
    assert differences(own, stored | {HEIGHT: 3}) == {HEIGHT: 2}
