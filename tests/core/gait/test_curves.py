"""A gait is a value: the body walks as whichever one it is given."""

from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from contact import assert_no_slip, steps
from figures import FPS, course, mannequin, walk
from footfall.core.gait.calibration import calibrate_gait
from footfall.core.gait.human import HUMAN
from hypothesis import given
from hypothesis import strategies as st


def walk_as(curves, speed=1.2):
    figure = copy(mannequin())
    figure.gait = calibrate_gait(figure.body, curves)
    take = walk(figure, course(8, speed), slice(8 * FPS))
    assert_no_slip(map(take.sole, "LR"))
    return take


def test_a_shorter_stride_takes_more_steps():
    law = HUMAN.walking_stride
    mincing = replace(HUMAN, walking_stride=law._replace(scale=0.75 * law.scale))
    counts = [steps(walk_as(each).sole("L")) for each in (HUMAN, mincing)]
    assert counts[1] == pytest.approx(counts[0] / 0.75, abs=1)


def test_a_gait_with_still_arms_and_fewer_paces_walks_that_way():
    walks = tuple(replace(e, arm=0 * e.arm, elbow=0 * e.elbow) for e in HUMAN.walks[::2])
    takes = [walk_as(each) for each in (HUMAN, replace(HUMAN, walks=walks, runs=HUMAN.runs[1:]))]
    usual, still = (np.ptp((e.joint("hand.L") - e.joint("upper_arm.L"))[:, 0]) for e in takes)
    assert still < 0.1 * usual


@given(st.floats(0, 6), st.floats(0, 1))
def test_the_paces_shares_add_up_to_one_at_any_stride(stride, running):
    shares = HUMAN.mix(np.array([stride]), np.array([running]))[0]
    assert shares.min() >= 0
    assert shares.sum() == pytest.approx(1)
    assert shares @ HUMAN.is_run == pytest.approx(running)
