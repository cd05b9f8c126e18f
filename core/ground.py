"""The floor along a journey, and the surface near it at any point."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import isnan, nan

import numpy as np

from .arrays import Amount, Floats
from .journey import Journey
from .settings import LOOK_DOWN, LOOK_UP, MAX_STEP, Settings

# The height of the first surface straight down from (x, y, top) within a depth, or else NaN.
Probe = Callable[[float, float, float, float], float]

FLOOR_SPACING = 0.2
HEADROOM = 0.9  # a surface with less than this above it is inside or under something
THIN = 1e-3


@dataclass(frozen=True)
class Ground:
    probe: Probe
    floor: Floats  # (G,) the height of the surface that the journey follows
    max_step: Floats  # (G,)

    def heights(self, places: Floats, near: Amount, reach: Amount) -> Floats:
        """The surface at each place, given as x + iy, or NaN."""
        rays = (
            each.ravel().tolist()
            for each in np.broadcast_arrays(places.real, places.imag, near, reach)
        )
        found = map(partial(surface, self.probe), *rays)
        return np.fromiter(found, float, places.size).reshape(places.shape)


def no_ground(_x: float, _y: float, _top: float, _depth: float) -> float:
    return nan


def surface(probe: Probe, x: float, y: float, near: float, reach: float) -> float:
    """The top of whatever is within `reach` of the height `near`, or NaN.

    Under a table, or inside a sofa, it is the surface that goes on at the same level. No normals
    are read, so flipped ones do no harm.
    """
    found, bottom = probe(x, y, near + reach + HEADROOM, 2 * reach + HEADROOM), near - reach
    if not found > near + reach:
        return found
    below = []
    while found > near and not isnan(found := probe(x, y, found - THIN, found - THIN - bottom)):
        below.append(found)
    nearest = min(below, key=lambda height: abs(height - near), default=nan)
    return nearest if nearest <= near + reach else nan


def find_ground(journey: Journey, probe: Probe, settings: Settings, imagined: bool) -> Ground:
    """Follow the surface that continues from the start, so that a roof is never climbed."""
    max_step = settings.at(MAX_STEP, journey.times) + np.zeros_like(journey.times)
    start, moment = journey.start, journey.times[journey.start]
    x, y, z = journey.path[:, start].tolist()
    down, up = (float(settings.at(each, moment)) for each in (LOOK_DOWN, LOOK_UP))
    looks = surface(probe, x, y, z, max_step[start]), probe(x, y, z, down), probe(x, y, z + up, up)
    first = next((height for height in looks if not isnan(height)), z)
    if imagined:  # so the scene's hills and walls are not on it
        return Ground(no_ground, np.full(len(max_step), first), max_step)
    course = np.vstack([journey.path, max_step])
    before, after = (
        _follow(part, probe, first) for part in (course[:, start::-1], course[:, start:])
    )
    return Ground(probe, np.concatenate([before[:0:-1], after]), max_step)


def _follow(course: Floats, probe: Probe, height: float) -> Floats:
    """Where there is nothing to stand on, the floor rises and falls with the journey."""
    travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(course[:3]), axis=0)))
    stations = np.diff(travelled // FLOOR_SPACING, prepend=-1) > 0
    heights, level = [], course[2, 0]
    for x, y, z, reach in course[:, stations].T.tolist():
        carried = height + z - level
        height, level = surface(probe, x, y, height, reach), z
        if isnan(height):  # the object's own height says whether it has come to another floor
            height = surface(probe, x, y, z, reach)
        height = carried if isnan(height) else height
        heights.append(height)
    return np.interp(travelled, travelled[stations], heights)
