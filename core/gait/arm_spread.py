"""Finds how far out each arm must be held to swing past the hips and thighs."""

import numpy as np

from ..body.measure import Body
from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import lerp, smoothstep
from .curves import GaitCurves, harmonics

# the angles from the body that are tried
SPREADS = np.radians([6.5, 9, 11.5, 14, 18, 23, 29, 36, 46])
GAP = 0.03  # legs left between the skins, for the pelvis to roll and the thigh to swing in
RUNNING_GAP = 0.04  # legs left between the skins in a run
WORTH_SPREADING = 0.15  # the least gap gained a radian; some bodies cannot be cleared at all
THIGH_SWING = 0.6  # how far forward a thigh reaches, for each leg length below the hip
PHASES = np.arange(8) / 8  # of the stride, at which the gap is measured
TURNED_IN = np.radians(5)  # of a walker's upper arm: the elbows point a little outwards
RUNNING_TURNED_IN = np.radians(28)  # of a runner's upper arm: the hand nears the breastbone
TURNS_IN_OVER = -0.6, 0.3  # radians of forward swing over which a runner's arm turns in
TURNS_OUT = 0.8  # degrees that a runner's upper arm turns out for each degree of spread
MAX_TURNED_OUT = np.radians(-4)


def turn_in(forward: Floats, spread: Floats, running: Floats) -> Floats:
    """How far the upper arm is turned inwards, given its forward swing and its spread.

    With the elbow well bent, turning the forearm out clears the hip sooner than spreading.
    """
    turn = RUNNING_TURNED_IN * smoothstep(forward, *TURNS_IN_OVER) - TURNS_OUT * (
        spread - SPREADS[0]
    )
    return lerp(TURNED_IN, np.maximum(turn, MAX_TURNED_OUT), running)


def hanging_rotation(spread: Floats, turn: Floats) -> Floats:
    """The left upper arm's rotation from hanging, before it swings."""
    return quat.multiply(quat.about_axis(quat.X, spread), quat.about_axis(quat.Z, -turn))


def clearing_spreads(body: Body, curves: GaitCurves) -> Floats:
    """(2, paces + 1) the least spread that clears the body at each pace, and then at rest."""
    terms, paces = harmonics(PHASES).T, curves.by_pace
    arm, elbow, lean = (
        np.vstack([curve @ terms, np.full(len(PHASES), resting)])
        for curve, resting in (
            (paces.arm, curves.resting_arm),
            (paces.elbow, curves.resting_elbow),
            (paces.lean, 0),
        )
    )
    running = np.append(curves.is_run, 0)
    held = hanging_rotation(
        SPREADS[:, None, None], turn_in(arm, SPREADS[:, None, None], running[:, None])
    )
    # The upper arm, as the leaning trunk sees it.
    upper = quat.multiply(quat.about_axis(quat.Y, -arm - lean), held)
    lower = quat.to_matrix(quat.multiply(upper, quat.about_axis(quat.Y, -elbow)))
    down = quat.rotate(upper, np.array([0, 0, -1.0]))[..., None, :]
    spreads = []
    for side in body.silhouettes:
        points = down * side.upper_arm + side.forearm @ np.swapaxes(lower, -1, -2)
        gaps = np.maximum.accumulate(side.gap(points, THIGH_SWING).min((2, 3)))
        worthwhile = gaps[(gaps - WORTH_SPREADING * SPREADS[:, None]).argmax(0), range(len(arm))]
        wanted = np.minimum(np.where(running, RUNNING_GAP, GAP), worthwhile - 1e-6)
        spreads.append(
            [np.interp(gap, row, SPREADS) for gap, row in zip(wanted, gaps.T, strict=True)]
        )
    return np.array(spreads)
