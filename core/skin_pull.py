"""Allows for sole skin that is weighted to the leg.

The sole's tables take the skin to be rigid with the foot. But many heels are partly weighted to
the shin, which drags them by millimetres as the ankle flexes, and some boots are all shin.
"""

import numpy as np

from . import quaternions as quat
from .arrays import Floats
from .feet import Feet
from .signals import smoothstep
from .sole import Soles


def passes_needed(soles: Soles) -> int:
    """Shifting the ankle turns the shin, so a strong pull takes several passes to settle."""
    return int(np.interp(np.abs(soles.levers[2:]).max(), (1e-4, 2e-4, 0.03, 0.1), (0, 2, 2, 12)))


class SkinPull:
    def __init__(self, soles: Soles, feet: Feet) -> None:
        self._swing, self._levers = feet.swing, soles.levers[2:]
        on_foot, on_toes = soles.levers[:2]
        unpulled = _turned(feet.foot, on_foot) + _turned(feet.toes, on_toes)
        self._lowest = (unpulled + _turned(feet.foot, self._levers.sum(0)))[..., 2].min(2)
        self._unpulled, self._ankle = unpulled, feet.ankle

    def undo(self, shins: Floats, thighs: Floats, pelvis: Floats) -> Floats:
        """(2, G, 3) the shift of each ankle that puts its lowest skin where it belongs."""
        outline = self._unpulled  # (2, G, points, 3)
        for rotations, levers in zip((shins, thighs, pelvis), self._levers, strict=True):
            outline = outline + _turned(rotations, levers) if levers.any() else outline
        heights = outline[..., 2]
        lowest = (heights[:, 1:] + heights[:, :-1]).argmin(2)[..., None, None]
        slip = np.take_along_axis(np.diff(outline[..., :2], axis=1), lowest, 2)[:, :, 0]
        slip += np.diff(self._ankle[..., :2], axis=1)

        planted = self._swing == 0
        slipped = np.zeros((*planted.shape, 2))
        slipped[:, 1:] = np.cumsum(slip * (planted[:, 1:] & planted[:, :-1])[..., None], 1)
        # Each stance starts afresh, and the swing after it lets go of what it had gathered.
        landed = np.diff(self._swing, prepend=0) < 0
        since = np.maximum.accumulate(np.where(landed, np.arange(planted.shape[1]), 0), 1)
        slipped -= np.take_along_axis(slipped, since[..., None], 1)
        slipped *= 1 - smoothstep(self._swing)[..., None]
        return np.concatenate([-slipped, (self._lowest - heights.min(2))[..., None]], -1)


def _turned(rotations: Floats, levers: Floats) -> Floats:
    return levers[:, None] @ np.swapaxes(quat.to_matrix(rotations), -1, -2)
