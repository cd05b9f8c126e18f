"""Feet of any shape and weighting stay planted."""

from contact import assert_no_slip, peak_acceleration
from figures import FPS, course, walk
from footwear import footwear, shod, soles
from hypothesis import given
from hypothesis import strategies as st

any_feet = st.one_of(footwear(), footwear(longest=4.5))


def assert_planted(wear, speed, turn, knee_limit):
    take = walk(shod(wear), course(3, speed, turn), slice(3 * FPS))
    both = soles(take)
    # On a sparse sole the weight can pass between two far vertices within a frame, and no one of
    # them is then both down and still.
    assert_no_slip(both, max_slide=0.001 if wear.kept == 1 else 0.002, max_scuff=0.01)
    assert min(sole[..., 2].min() for sole in both) > -0.002
    assert max(peak_acceleration(take.knee(side)) for side in "LR") < knee_limit


@given(any_feet, st.floats(0.4, 1.9), st.floats(-60, 60))
def test_any_feet_walk_a_curve(wear, speed, turn):
    assert_planted(wear, speed, turn, 300 if wear.length * wear.bulk < 2 else 350)


@given(any_feet, st.floats(2.3, 4.5), st.floats(-40, 40))
def test_any_feet_run_a_curve(wear, speed, turn):
    assert_planted(wear, speed, turn, 550)
