"""The measure that other tests rely on to say that a foot stays put."""

import numpy as np
import pytest
from contact import assert_no_slip


def one_step(frames, skid):
    """A sole of one vertex that is down for these frames, and moves `skid` metres in each."""
    forward, up = np.zeros(frames + 2), np.zeros(frames + 2)
    forward[2:-1], up[[0, -1]] = np.cumsum(np.broadcast_to(skid, frames - 1)), 0.05
    return np.stack([forward, np.zeros(frames + 2), up], 1)[:, None]


def test_a_foot_that_stays_put_passes():
    assert_no_slip([one_step(5, 0)])


def test_a_five_frame_skid_is_caught():
    with pytest.raises(AssertionError, match=r"scuffs 8\.00 mm"):
        assert_no_slip([one_step(5, 0.002)])


def test_a_skid_on_landing_is_caught():
    with pytest.raises(AssertionError, match=r"scuffs 6\.00 mm"):
        assert_no_slip([one_step(30, [0.006] + [0] * 28)])


def test_a_creep_in_the_middle_of_a_contact_is_caught():
    with pytest.raises(AssertionError, match=r"slides 2\.50 mm"):
        assert_no_slip([one_step(30, 0.0001)])
