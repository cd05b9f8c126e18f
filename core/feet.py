"""Where both feet are at any time."""

from dataclasses import dataclass

import numpy as np

from . import quaternions as quat
from . import stride
from .arrays import Floats, Ints
from .contacts import Stances, lie_on
from .signals import clamp, lerp, smoothstep
from .sole import Soles, look_up


@dataclass(frozen=True)
class Feet:
    """World space. Rotations are from the rest pose."""

    ankle: Floats  # (2, T, 3)
    foot: Floats  # (2, T, 4)
    toes: Floats  # (2, T, 4)
    yaw: Floats  # (2, T)
    slope: Floats  # (2, T) as in `Stances`
    step: Ints  # (2, T) the last stance
    swing: Floats  # (2, T) 0 while planted, then up to 1 at the landing
    floor: Floats  # (2, T) the height that the foot stands on, or is on its way to


def place_feet(soles: Soles, stances: Stances, swings: Floats, times: Floats) -> Feet:
    lefts = np.count_nonzero(stances.side == 0)
    landed = [np.searchsorted(land, times, "right") for land in np.split(stances.land, [lefts])]
    step = np.maximum(np.array(landed) - 1, 0) + np.array([[0], [lefts]])
    following = stances.following[step]
    swing = clamp((times - stances.lift[step]) / stances.swing_time[step], 0, 1)

    ankle, pitch = stances.roll(soles, step, np.maximum(times, stances.land[step]))
    airborne = swing > 0
    flying = np.einsum("tck,tk->tc", swings[step[airborne]], stride.swing_basis(swing[airborne]))
    ankle[airborne], pitch[airborne] = flying[:, :3], flying[:, 3]

    turned = smoothstep(swing)
    yaw = lerp(stances.yaw[step], stances.yaw[following], turned)
    slope = lerp(stances.slope[step], stances.slope[following], turned)
    flat = lie_on(slope, yaw)
    bend = look_up(soles.toe_bend, stances.side[step], pitch) * stride.toes_pressed(swing)
    pitched = quat.multiply(flat, quat.about(quat.Y, -np.array([pitch, pitch + bend])))
    foot, toes = quat.multiply(pitched, soles.flatten[:, None])
    floor = lerp(stances.position[step, 2], stances.position[following, 2], turned)
    return Feet(ankle, foot, toes, yaw, slope, step, swing, floor)
