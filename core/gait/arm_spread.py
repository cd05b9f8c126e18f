"""Finds how far out each arm must be held to swing past the hips and thighs."""

import numpy as np

from ..body.measure import Body
from ..maths import quaternions as quat
from ..maths.arrays import SIDES, Floats
from ..maths.signals import lerp, smoothstep
from ..rig.roles import both
from . import human

SPREADS = np.radians([6.5, 9, 11.5, 14, 18, 23, 29, 36, 46])
GAP = 0.03  # left between the skins, for the pelvis to roll and the thigh to swing in
RUNNING_GAP = 0.04
WORTH_SPREADING = 0.15  # the least gap gained a radian; some bodies cannot be cleared at all
THIGH_SWING = 0.6  # how far forward a thigh reaches, for each leg length below the hip
MIN_GAP = 0.027  # whatever the body is doing
SEAT = 0.08  # how far below the hip joints the pelvis's own skin goes
PHASES = np.arange(8) / 8
TURNED_IN = np.radians(5)  # the elbows point a little outwards
RUNNING_TURNED_IN = np.radians(28)  # and a runner's hand comes towards the breastbone
TURNS_OUT = 0.8  # for each degree of spread
MAX_TURNED_OUT = np.radians(-4)


def turn_in(forward: Floats, spread: Floats, running: Floats) -> Floats:
    """With the elbow well bent, turning the forearm out clears the hip sooner than spreading."""
    turn = RUNNING_TURNED_IN * smoothstep(forward, -0.6, 0.3) - TURNS_OUT * (spread - SPREADS[0])
    return lerp(TURNED_IN, np.maximum(turn, MAX_TURNED_OUT), running)


def hanging_rotation(spread: Floats, turn: Floats) -> Floats:
    """The left upper arm's rotation from hanging, before it swings."""
    return quat.multiply(quat.about_axis(quat.X, spread), quat.about_axis(quat.Z, -turn))


def clearing_spreads(body: Body) -> Floats:
    """(2, paces + 1) the least angle out from the body at each pace, and then at rest."""
    terms = human.harmonics(PHASES).T
    arm, elbow, lean = (
        np.vstack([human.table(name) @ terms, np.full(len(PHASES), resting)])
        for name, resting in (
            ("arm", human.RESTING_ARM),
            ("elbow", human.RESTING_ELBOW),
            ("lean", 0),
        )
    )
    running = np.repeat([0.0, 1.0, 0.0], [len(human.WALKS), len(human.RUNS), 1])
    held = hanging_rotation(
        SPREADS[:, None, None], turn_in(arm, SPREADS[:, None, None], running[:, None])
    )
    upper = quat.multiply(
        quat.about_axis(quat.Y, -arm - lean), held
    )  # as the leaning trunk sees it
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


def spread_short_by(
    body: Body, limbs: Floats, shoulders: Floats, pelvis: Floats, thighs: Floats
) -> Floats:
    """(2, T) how much further out each arm must be, as the body really stands at each time.

    `limbs` is as `pose_limbs` gives it, and `shoulders` are from the point between the hips.
    """
    upper, lower = quat.to_matrix(limbs)
    thighs = quat.to_matrix(quat.multiply(thighs, quat.inverse(body.hang[both("upper_leg"), None])))
    trunk, shoulders = quat.to_matrix(pelvis), shoulders - quat.rotate(pelvis, body.hips[:, None])
    short = np.zeros(shoulders.shape[:2])
    for k, side in enumerate(body.silhouettes):
        mirror = np.array([1, SIDES[k, 0], 1])
        arm = -upper[k, :, :, 2] * side.upper_arm
        forearm = np.concatenate([lower[k] * mirror, (shoulders[k] + arm)[..., None]], -1)
        # (2, T, 3, 4) from the forearm's space to the silhouette's, by the trunk and by the thigh.
        seen = (np.array([trunk, thighs[k]]) * mirror).swapaxes(2, 3) @ forearm
        seen[..., 3] += side.hip
        skin = np.column_stack([side.forearm, np.ones(len(side.forearm))])
        on_thigh, time, point = side.may_touch(seen, skin, MIN_GAP)
        points = np.einsum("pij,pj->pi", seen[on_thigh, time], skin[point])
        height = points[:, 2] - side.hip[2]
        lacking = MIN_GAP - side.gap(points)
        touch = np.flatnonzero(np.where(on_thigh, height < 0, height > -SEAT) & (lacking > 0))
        time, point = time[touch], point[touch]
        offsets = np.einsum("pij,pj->pi", forearm[time], skin[point]) - shoulders[k, time]
        lever = np.maximum(quat.length(offsets), side.upper_arm)
        np.maximum.at(short[k], time, lacking[touch] / lever)
    return short
