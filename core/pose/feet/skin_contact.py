"""Puts the sole's skin on the ground where the tables alone would not.

The tables take the skin to be rigid with the foot, and the ground to be a plane. But many heels
are partly weighted to the shin, which drags them by millimetres as the ankle flexes, some boots
are all shin, and ground has bumps and edges.
"""

from collections.abc import Iterable

import numpy as np

from ...body.measure import Body
from ...body.sole import Soles
from ...ground.slopes import rise_along
from ...maths import quaternions as quat
from ...maths.arrays import Floats
from ...maths.signals import smoothstep
from ...rig.roles import LEG, both
from .goals import Feet
from .stances import Stances

FADES = 0.35  # the share of the swing, at each end, in which a stance still counts
FOLLOWED = 2.4  # ticks from each end of a stance in which every slip is undone
STRONG = 0.04  # legs: a `Soles.pull` above this is strong
FOLLOWED_FURTHER = 1.2  # ticks more under a strong pull, until the other foot's step has settled
GRAZING = 0.002  # skin that the leg pulls takes the weight only once it is this much the lower
FULL_PULL = 0.05  # legs: a sole whose greatest pull is less takes only a part of `GRAZING`
_BOTH = np.array([[0], [1]])


def followed_further(soles: Soles) -> float:
    """The ticks, beyond `FOLLOWED`, in which slips are undone for these soles."""
    return FOLLOWED_FURTHER * (soles.pull > STRONG)


class SkinContact:
    """Finds the ankle shifts that keep the soles' skin planted, on a stretch of the grid.

    Points of the outline are (2, G, 3, points), from the ankle.
    """

    def __init__(self, body: Body, stances: Stances, feet: Feet, times: Floats) -> None:
        soles, on_plane = body.soles, not stances.relief.any()
        points = slice(soles.rolling if on_plane else None)
        levers = soles.levers[:, :, points].swapaxes(2, 3)
        pulled = np.linalg.norm(levers[2:].sum(0), axis=1)[:, None]
        self._pull_margin = 2 * GRAZING * pulled / max(pulled.max(), FULL_PULL)
        self._covering = slice(soles.rolling, None)
        self._feet, self._levers, self._on_plane = feet, levers, on_plane
        self._foot_and_toes = quat.to_matrix(np.array([feet.foot, feet.toes]))
        self._rigid = _skinned(self._foot_and_toes, [levers[0] + levers[2:].sum(0), levers[1]])
        self._lowest = self._heights(self._rigid)[..., : soles.rolling].min(2)
        # The stance behind and the stance ahead, and how much each counts.
        steps = np.array([feet.step, stances.following[feet.step]])
        self._fades = 1 - smoothstep(np.array([feet.swing, 1 - feet.swing]), 0, FADES)[..., None]
        self._relief = np.zeros((2, len(times), 1))
        if not on_plane:
            self._relief = (stances.relief[steps] * self._fades).sum(0)

        # Through the middle of a long stance one point is held: the lowest of an upright leg.
        upright = quat.to_matrix(
            body.hang[[both(LEG[k]).start + side for k in (2, 3, 1, 0) for side in (0, 1)]]
        )
        standing = (upright.reshape(4, 2, 3, 3) @ levers[:4]).sum(0) + levers[4]
        self._held = standing[:, 2, : soles.rolling].argmin(1)
        followed = FOLLOWED + followed_further(soles)
        middle = np.minimum(stances.land + followed, (stances.land + stances.lift) / 2)
        resting = (times > middle[feet.step]) & (times < stances.lift[feet.step] - followed)
        planted = feet.swing == 0
        self._rolling = (planted[:, 1:] & planted[:, :-1] & ~resting[:, 1:])[..., None]
        self._middle = np.maximum(np.searchsorted(times, middle, "right") - 1, 0)[steps]

    def shift(self, leg: tuple[Floats, Floats, Floats] | None = None) -> Floats:
        """(2, G, 3) the shift of each ankle.

        `leg` is the rotations of the shins, the thighs and the pelvis. Without it the skin is taken
        to be rigid with the foot.
        """
        outline = self._rigid
        if leg:
            pulling = [k for k, levers in enumerate(self._levers[2:]) if levers.any()]
            matrices = [*self._foot_and_toes, *(quat.to_matrix(leg[k]) for k in pulling)]
            outline = _skinned(matrices, [*self._levers[:2], *self._levers[2:][pulling]])
        heights = self._heights(outline)
        if not self._on_plane:
            heights = heights - self._relief
            # Where the ground is a plane, the covering points never bear weight.
            heights[..., self._covering] += ~self._relief.any(2, keepdims=True)
        held = self._rigid[(0, 1), :, :2, self._held] - outline[(0, 1), :, :2, self._held]

        # As the foot rolls, the weight passes from point to point and slips add up. They are
        # counted from the stance's middle, so that a long one need not be known from its start.
        under = (heights[:, 1:] + heights[:, :-1] + self._pull_margin).argmin(2)
        samples = np.arange(heights.shape[1] - 1)
        slip = outline[_BOTH, samples + 1, :2, under] - outline[_BOTH, samples, :2, under]
        slip += np.diff(self._feet.ankle[..., :2] + held, axis=1)
        # The tables are exact for rigid skin on a plane, and better than this sum of samples.
        counts = self._rolling if leg else self._rolling & self._relief[:, 1:].any(2, keepdims=True)
        slipped = np.zeros_like(held)
        slipped[:, 1:] = np.cumsum(slip * counts, 1)
        held -= ((slipped - slipped[_BOTH, self._middle]) * (self._fades > 0)).sum(0)
        x, y = (held * self._fades.sum(0)).transpose(2, 0, 1)
        z = self._lowest - heights.min(2) + rise_along(self._feet.slope, x + 1j * y)
        return np.stack([x, y, z], -1)

    def _heights(self, points: Floats) -> Floats:
        """(2, G, points) the points' heights, less the rise of the ground's slope under them."""
        slope = self._feet.slope
        if not slope.any():
            return points[:, :, 2]
        normal = np.stack([-slope.real, -slope.imag, np.ones(slope.shape)], -1)
        return (normal[:, :, None] @ points)[:, :, 0]


def _skinned(matrices: Iterable[Floats], levers: Iterable[Floats]) -> Floats:
    """(2, G, 3, points) the sum of each bone's (2, 3, points) levers, turned by its matrices."""
    turns = np.concatenate(np.broadcast_arrays(*matrices), -1)
    _, samples, _, columns = turns.shape
    points = turns.reshape(2, 3 * samples, columns) @ np.concatenate(list(levers), 1)
    return points.reshape(2, samples, 3, -1)
