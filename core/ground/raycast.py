"""Asks the scene what there is to stand on."""

from collections.abc import Callable
from functools import partial
from math import isnan, nan

import numpy as np

from ..maths.arrays import Floats
from ..settings import Settings
from ..settings.steps import LOOK_DOWN, LOOK_UP, MAX_STEP

# The height of the first surface straight down from (x, y, top) within a depth, or else NaN.
Probe = Callable[[float, float, float, float], float]

HEADROOM = 0.9  # a surface with less than this above it is inside or under something
ROOM = 2  # a box is a room if its ceiling is this many times as far away as its floor
THIN = 1e-3  # legs below a surface from which the next ray starts


class BatchProbe(partial[float]):
    """A probe of still ground, which can also cast many rays at once, and read a normal."""

    many: Callable[[Floats], Floats]  # casts (4, rays) of a probe's four arguments
    faces_down: Callable[[float, float, float], bool]  # asks of the surface at an x, y and height


def no_ground(_x: float, _y: float, _top: float, _depth: float) -> float:
    """A probe that never finds a surface."""
    return nan


def surface(probe: Probe, x: float, y: float, near: float, reach: float) -> float:
    """The height of the top of whatever is within `reach` of the height `near`, or NaN.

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


def surfaces(probe: Probe, rays: Floats) -> Floats:
    """The height that `surface` finds for each of (4, rays) of x, y, near and reach."""
    x, y, near, reach = rays
    looks = np.array([x, y, near + reach + HEADROOM, 2 * reach + HEADROOM])
    if isinstance(probe, BatchProbe):
        found = probe.many(looks)
    else:
        found = np.fromiter(map(probe, *looks.tolist()), float, len(x))
    for ray in np.flatnonzero(found > near + reach).tolist():
        found[ray] = surface(probe, *rays[:, ray].tolist())
    return found


def first_floor(probe: Probe, place: list[float], settings: Settings, time: float) -> float:
    """The height of the floor that a character starts on.

    It is the surface near the soles, or else below them, or else above, or else their own height.
    The inside of a solid's bottom is a floor only if that is a room, whose ceiling is far higher.
    """
    x, y, z = place
    reach, down, up = (
        float(settings.at(e, np.array(time))) for e in (MAX_STEP, LOOK_DOWN, LOOK_UP)
    )
    below, above = probe(x, y, z, down), probe(x, y, z + up, up)
    if isinstance(probe, BatchProbe) and not isnan(below) and probe.faces_down(x, y, below):
        room = max(ROOM * (z - below), HEADROOM)
        below = below if isnan(probe(x, y, z + room, room)) else nan
    looks = surface(probe, x, y, z, reach), below, above
    return next((height for height in looks if not isnan(height)), z)
