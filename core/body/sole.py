"""How each foot rolls on its own skin.

The sole is skinned at every pitch, and the ankle is moved so that the lowest vertex stays put.
That table gives exact contact with no solver.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats, Ints
from ..maths.signals import clamp

PITCH_STEP = np.radians(0.25)  # between two rows of the tables
FLAT = 560  # the row of the tables at which the pitch is 0
PITCHES = (np.arange(FLAT + 281) - FLAT) * PITCH_STEP  # -140 to 70 degrees, + toes up
TOES_FLAT_UNTIL = np.radians(20)  # of heel rise; then the toes start to peel off too
TOES_PEEL_OVER = np.radians(52)  # of further heel rise, over which the toes stop bending
MAX_SETTLE = np.radians(12)  # a sole steeper than this at rest was meant to be so
ORDINARY_LENGTH = 0.36  # of a sole, in legs
TREAD = 0.05  # skin this near the ground gives the sole its length and width
# The poses in which the outline's points are chosen: the foot's pitches, as rows from `FLAT`, and
# the shin's angles over the foot.
OUTLINE_PITCHES = np.array([-260, -200, -140, -80, -30, -4, 0, 4, 20, 50, 90, 130])
SHIN_LEANS = np.radians([-75, -55, -40, -28, -18, -10, -4, 0, 4, 10, 20, 35])
SHIN_ROLLS = np.radians([-14, -7, 0, 7, 14])
RUNNING_LEAN = np.radians(20)  # of the shin, soon after landing
PROFILE = 12  # points that stand in for the sole as seen from the side
# rows from `FLAT` whose lowest vertices are among the profile's points
PROFILE_PITCHES = np.array([160, 60, -120, -220, -340, -440])
MAX_ROLLING = 32  # points that stand in for the sole's hull
COVERING = 6, 3  # more points, along and across the sole, for ground that is not flat
LOWNESS_WEIGHT = 8  # how much more a covering point's height counts than its place in its patch
HEEL_SINK_TOLERANCE = 0.002  # legs by which pulled skin may sink, and still count as only rising
LEVERAGE_POWER = 1.5  # a foot's leverage is its size to this power
# legs: a toe joint less far ahead of the ankle does not show where the foot points
MIN_TOES_AHEAD = 0.02
WEIGHT_ALONG = 0.4  # of the way from heel to tip, where the body's weight bears
SETTLE_TRIES = 481  # slopes that are tried for the sole to settle on
# The sole of a rig with no skin on its feet.
PLAIN_BALL = 0.15  # legs from the ankle to the ball, if there is no toe joint
PLAIN_HALF_WIDTH = 0.3  # in distances from the ankle to the ball
# the heel, the ball and the tip, in distances from the ankle to the ball
PLAIN_ROWS = -0.4, 1, 1.45


@dataclass(frozen=True)
class FootSkin:
    """One foot's vertices in body space, relative to its ankle."""

    points: Floats  # (vertices, 3)
    toes: Floats  # (vertices,) the share of each that follows the toes
    leg: Floats  # (3, vertices, 3) the part of each that the shin, the thigh and the pelvis turn
    toe_joint: Floats | None  # (3,)


@dataclass(frozen=True)
class Soles:
    """How both feet roll. Tables are measured from the ground under a flat foot's ankle."""

    flatten: Floats  # (2, 4) turns the rest foot flat and straight ahead
    ahead: Floats  # (2, pitches) the ankle's place as the foot rolls
    height: Floats  # (2, pitches)
    stiff_height: Floats  # (2, pitches) with the toes unbent, as in the air
    toe_bend: Floats  # (2, pitches)
    heel: Floats  # (2,) the back of the sole, negative
    tip: Floats  # (2,) the front of the sole
    half_width: Floats  # (2,)
    # Points along the underside, as x + iz: the part that the foot turns, and that the toes turn.
    profile: Floats  # (2, 2, PROFILE)
    # An outline vertex is the sum of five levers: the foot's, the toes', and `FootSkin.leg`.
    levers: Floats  # (5, 2, outline, 3), at rest

    @property
    def rolling(self) -> int:
        """How many of the outline's points, from the first, can be the lowest on a plane."""
        return self.levers.shape[2] - COVERING[0] * COVERING[1]

    @cached_property
    def footprint(self) -> Floats:
        """(2, outline, 3) the ground under each outline vertex of a flat foot."""
        return quat.rotate(self.flatten[:, None], self.levers.sum(0)) * (1, 1, 0)

    @cached_property
    def size(self) -> float:
        """The feet's length over an ordinary foot's, and never less than 1."""
        return max(float(np.mean(self.tip - self.heel)) / ORDINARY_LENGTH, 1)

    @cached_property
    def pull(self) -> float:
        """The longest lever by which the leg turns any of the sole's skin."""
        return float(np.abs(self.levers[2:]).max())

    @cached_property
    def heel_pull(self) -> float:
        """`pull` if the pulled skin only rises as the shin leans over a flat foot, or else 0."""
        x, _, z = np.moveaxis(quat.rotate(self.flatten[:, None], self.levers[2]), -1, 0)
        level = quat.rotate(self.flatten[:, None], self.levers.sum(0))[..., 2]
        leaning = level - x * np.sin(RUNNING_LEAN) + z * (np.cos(RUNNING_LEAN) - 1)
        return self.pull * bool((leaning.min(1) > level.min(1) - HEEL_SINK_TOLERANCE).all())

    @property
    def leverage(self) -> float:
        """How many times less than an ordinary foot this one pitches to raise its ankle as far."""
        return self.size**LEVERAGE_POWER

    @property
    def ankle_height(self) -> Floats:
        return self.height[:, FLAT]


def look_up(table: Floats, side: Ints | int, pitch: Floats) -> Floats:
    """Read one of the (2, pitches) tables of `Soles` for these sides, at any pitches."""
    place = clamp(pitch / PITCH_STEP + FLAT, 0, len(PITCHES) - 1.001)
    row = place.astype(int)
    cell, flat = row + side * len(PITCHES), table.ravel()
    low = flat[cell]
    return low + (flat[cell + 1] - low) * (place - row)


def measure_soles(left: FootSkin, right: FootSkin) -> Soles:
    """Tabulate how each foot rolls, from its skin."""
    *tables, levers = zip(_measure(left), _measure(right), strict=True)
    most_points = max(each.shape[1] for each in levers)
    padded = [
        np.pad(each, ((0, 0), (most_points - each.shape[1], 0), (0, 0)), "edge") for each in levers
    ]
    return Soles(*map(np.array, tables), levers=np.stack(padded, 1))  # type: ignore[misc]


def plain_foot(ankle_height: float, toe_joint: Floats | None) -> FootSkin:
    """An ordinary sole, for a rig with no skin on its feet."""
    ball = np.array([PLAIN_BALL, 0, 0]) if toe_joint is None else toe_joint * (1, 1, 0)
    across = np.array([-ball[1], ball[0], 0]) * PLAIN_HALF_WIDTH
    points = np.array([ball * along + across * side for along in PLAIN_ROWS for side in (-1, 1)])
    points[:, 2] = -ankle_height
    return FootSkin(
        points, np.repeat([0.0, 0, toe_joint is not None], 2), np.zeros((3, 6, 3)), toe_joint
    )


def _measure(foot: FootSkin) -> tuple[Any, ...]:
    """One foot's value for each field of `Soles`, in their order."""
    joint = np.zeros(3) if foot.toe_joint is None else foot.toe_joint
    on_toes = (foot.points - joint) * foot.toes[:, None]
    flatten = _flatten(foot)
    points, toes = quat.rotate(flatten, foot.points), quat.rotate(flatten, on_toes)

    rise = np.maximum(-PITCHES, 0) * (foot.toe_joint is not None)
    peel = clamp(rise - TOES_FLAT_UNTIL, 0, TOES_PEEL_OVER)
    bend = np.minimum(rise, TOES_FLAT_UNTIL) + peel - peel**2 / (2 * TOES_PEEL_OVER)
    # In the side view a vertex is a complex number, and turning it is a product.
    parts = np.array([part[:, 0] + 1j * part[:, 2] for part in (points - toes, toes)])
    turns = np.exp(1j * np.stack([PITCHES, PITCHES + bend], 1))
    lowest, height = _lowest(turns, parts)
    moved = [np.sum(np.diff(turns, axis=0) * parts.T[k], 1).real for k in (lowest[1:], lowest[:-1])]
    ahead = np.append(0, np.cumsum(-(moved[0] + moved[1]) / 2))
    stiff = -_lowest(turns[:, :1], parts.sum(0, keepdims=True))[1]

    levers = np.array([foot.points - on_toes - foot.leg.sum(0), on_toes, *foot.leg])
    levers = levers[
        :, np.append(_outline(quat.rotate(flatten, levers), turns), _underside(points, *COVERING))
    ]
    extremes = lowest[FLAT + PROFILE_PITCHES]
    profile = parts[:, np.append(extremes, _underside(points, PROFILE - len(extremes), 1))]
    low = points[points[:, 2] < points[:, 2].min() + TREAD]
    extent = low[:, 0].min(), low[:, 0].max(), np.ptp(low[:, 1]) / 2
    return (
        flatten,
        ahead - ahead[FLAT],
        -height,
        stiff,
        bend,
        *extent,
        profile,
        levers,
    )


def _lowest(turns: Floats, parts: Floats) -> tuple[Ints, Floats]:
    """For each row of `turns @ parts`, the column that is lowest, and its height."""
    turns, parts = np.hstack([turns.imag, turns.real]), np.vstack([parts.real, parts.imag])
    # A few rows at a time, or a dense foot would take hundreds of megabytes.
    blocks = np.array_split(turns, min(parts.shape[1] // 64 + 1, len(turns)))
    lowest = np.concatenate([(block @ parts).argmin(1) for block in blocks])
    return lowest, quat.dot(turns, parts.T[lowest])


def _outline(levers: Floats, turns: Floats) -> Ints:
    """The vertices that are most often lowest, as the foot rolls and the shin leans over it."""
    levers = np.array([*levers[:2], levers[2:].sum(0)])
    parts = np.vstack([levers[..., 0] + 1j * levers[..., 2], 1j * levers[2, :, 1]])
    foot, toes = turns[FLAT + OUTLINE_PITCHES].T
    poses = foot, toes, foot * np.exp(1j * SHIN_LEANS)[:, None], SHIN_ROLLS[:, None, None]
    lowest, _ = _lowest(np.stack(np.broadcast_arrays(*poses), -1).reshape(-1, 4), parts)
    vertices, counts = np.unique(lowest, return_counts=True)
    return vertices[np.argsort(-counts, kind="stable")][:MAX_ROLLING]


def _underside(points: Floats, along: int, across: int) -> Ints:
    """The vertex that best stands for each patch of the sole: low, and near the patch's middle."""
    low = points[points[:, 2] < points[:, 2].min() + TREAD]
    x, y = (
        np.linspace(low[:, k].min(), low[:, k].max(), 2 * n + 1)[1::2]
        for k, n in enumerate((along, across))
    )
    patches = (x[:, None] + 1j * y).reshape(-1, 1)
    return (
        np.abs(points[:, 0] + 1j * points[:, 1] - patches) + LOWNESS_WEIGHT * points[:, 2]
    ).argmin(1)


def _flatten(foot: FootSkin) -> Floats:
    """Point the foot ahead and let it settle on heel and forefoot, as it would under weight."""
    joint = foot.toe_joint
    points_ahead = joint is not None and joint[0] > max(abs(joint[1]), MIN_TOES_AHEAD)
    yaw = np.arctan2(joint[1], joint[0]) if joint is not None and points_ahead else 0.0
    straighten = quat.about_axis(quat.Z, -yaw)
    x, _, z = quat.rotate(straighten, foot.points).T
    weight_at = x.min() + WEIGHT_ALONG * np.ptp(x)
    slopes = np.tan(np.linspace(-MAX_SETTLE, MAX_SETTLE, SETTLE_TRIES))
    # The hull's edge under a point is the highest there of the lines that pass below every vertex.
    best = int(np.argmax(_lowest(1 - 1j * slopes[:, None], (x - weight_at + 1j * z)[None])[1]))
    settle = np.arctan(slopes[best]) if 0 < best < len(slopes) - 1 else 0.0
    return quat.multiply(quat.about_axis(quat.Y, settle), straighten)
