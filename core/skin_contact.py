"""Puts the sole's skin on the ground where the tables alone would not.

The tables take the skin to be rigid with the foot, and the ground to be a plane. But many heels
are partly weighted to the shin, which drags them by millimetres as the ankle flexes, some boots
are all shin, and ground has bumps and edges.
"""

import numpy as np

from . import quaternions as quat
from .arrays import Floats
from .body import Body
from .contacts import Stances, rise_along
from .feet import Feet
from .roles import both
from .signals import smoothstep
from .sole import Soles

FADES = 0.35  # the share of the swing, at each end, in which a stance still counts
FOLLOWED = 2.4  # ticks from each end of a stance in which every slip is undone


def passes_needed(soles: Soles) -> int:
    """Shifting the ankle turns the shin, so a strong pull takes several passes to settle."""
    return int(np.interp(np.abs(soles.levers[2:]).max(), (1e-4, 2e-4, 0.03, 0.1), (0, 2, 2, 12)))


class SkinContact:
    """On a stretch of the grid. Points of the outline are (2, G, points, 3), from the ankle."""

    def __init__(self, body: Body, stances: Stances, feet: Feet, times: Floats) -> None:
        soles = body.soles
        self._feet, self._levers = feet, soles.levers[2:]
        self._unpulled = _turned(feet.foot, soles.levers[0]) + _turned(feet.toes, soles.levers[1])
        self._rigid = self._unpulled + _turned(feet.foot, self._levers.sum(0))
        self._lowest = self._heights(self._rigid).min(2)
        # The stance behind and the stance ahead, and how much each counts.
        steps = np.array([feet.step, stances.following[feet.step]])
        self._fades = 1 - smoothstep(np.array([feet.swing, 1 - feet.swing]), 0, FADES)[..., None]
        self._relief = (stances.relief[steps] * self._fades).sum(0)

        # Through the middle of a long stance one point is held: the lowest of an upright leg.
        upright = (
            body.hang[both(limb), None] for limb in ("foot", "toes", "lower_leg", "upper_leg")
        )
        standing = np.sum([_turned(*each) for each in zip(upright, soles.levers, strict=False)], 0)
        self._held = (standing[..., 2] + soles.levers[4, :, None, :, 2]).argmin(2)[..., None, None]
        middle = np.minimum(stances.land + FOLLOWED, (stances.land + stances.lift) / 2)
        resting = (times > middle[feet.step]) & (times < stances.lift[feet.step] - FOLLOWED)
        planted = feet.swing == 0
        self._rolling = (planted[:, 1:] & planted[:, :-1] & ~resting[:, 1:])[..., None]
        self._middle = np.clip(np.searchsorted(times, middle, "right") - 1, 0, len(times) - 1)[
            steps
        ]

    def shift(self, leg: tuple[Floats, Floats, Floats] | None = None) -> Floats:
        """(2, G, 3) of each ankle, given the rotations of the shins, the thighs and the pelvis."""
        outline = self._unpulled if leg else self._rigid
        for rotations, levers in zip(leg or (), self._levers, strict=False):
            outline = outline + _turned(rotations, levers) if levers.any() else outline
        heights = self._heights(outline) - self._relief
        lowest = heights.min(2)
        held = np.take_along_axis((self._rigid - outline)[..., :2], self._held, 2)[:, :, 0]

        # As the foot rolls, the weight passes from point to point and slips add up. They are
        # counted from its middle, so that a long stance need not be known from its start.
        under = (heights[:, 1:] + heights[:, :-1]).argmin(2)[..., None, None]
        slip = np.take_along_axis(np.diff(outline[..., :2], axis=1), under, 2)[:, :, 0]
        slip += np.diff(self._feet.ankle[..., :2] + held, axis=1)
        # The tables are exact for rigid skin on a plane, and better than this sum of samples.
        counts = self._rolling if leg else self._rolling & self._relief[:, 1:].any(2, keepdims=True)
        slipped = np.zeros_like(held)
        slipped[:, 1:] = np.cumsum(slip * counts, 1)
        held -= ((slipped - slipped[[[0], [1]], self._middle]) * (self._fades > 0)).sum(0)
        held *= self._fades.sum(0)
        x, y = np.moveaxis(held, -1, 0)
        return np.stack(
            [x, y, self._lowest - lowest + rise_along(self._feet.slope, x + 1j * y)], -1
        )

    def _heights(self, points: Floats) -> Floats:
        slope = self._feet.slope[..., None]
        return points[..., 2] - slope.real * points[..., 0] - slope.imag * points[..., 1]


def _turned(rotations: Floats, levers: Floats) -> Floats:
    return levers[:, None] @ np.swapaxes(quat.to_matrix(rotations), -1, -2)
