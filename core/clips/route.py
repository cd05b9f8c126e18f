"""A journey that is given as a list of points."""

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import gaussian, smoothstep

STAND = 0.5, 1.5  # seconds before it sets off, and after it arrives
PUSH = 2.0  # metres a second squared
CORNER = 0.3  # seconds of travel over which a corner is rounded
SPACING = 0.02  # metres


def follow(points: Floats, speed: float, frame_rate: float) -> Floats:
    """Where it is on each frame, from a stand to a stand, with its corners rounded."""
    along = np.append(0, np.cumsum(np.abs(np.diff(points))))
    even = np.interp(np.linspace(0, along[-1], int(along[-1] / SPACING) + 2), along, points)
    path = gaussian(even, min(CORNER * speed / SPACING, len(even) / 8))
    along = np.append(0, np.cumsum(np.abs(np.diff(path))))
    ramp = max(speed / PUSH, 0.5)
    cruise = max(along[-1] / speed, ramp)  # from the start of speeding up to that of slowing
    times = np.arange(int((sum(STAND) + cruise + ramp) * frame_rate) + 1) / frame_rate - STAND[0]
    gone = np.cumsum(smoothstep(times, 0, ramp) - smoothstep(times, cruise, cruise + ramp))
    return np.interp(gone / gone[-1] * along[-1], along, path)
