"""What the character stands on: the floor along its journey, and the surface under each foot."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isnan, nan

import numpy as np

from .arrays import Amount, Floats
from .journey import Journey
from .settings import MAX_STEP, Settings

# The height of the first surface straight down from (x, y, top) within a depth, or else NaN.
Probe = Callable[[float, float, float, float], float]

FLOOR_SPACING = 0.2
FLOOR_BELOW, FLOOR_ABOVE = 3.0, 1.5  # how far from its soles a character looks for its first floor
STEEPEST = 1.0  # the slope that a sole lies on; anything steeper is an edge


@dataclass(frozen=True)
class Ground:
    probe: Probe
    floor: Floats  # (G,) the height of the surface that the journey follows
    max_step: Floats  # (G,)

    def heights(self, x: Floats, y: Floats, near: Floats, reach: Amount) -> Floats:
        """The surface within `reach` of the height `near`, or else NaN."""
        rays = np.broadcast_arrays(x, y, near + reach, 2 * reach)
        found = map(self.probe, *(part.ravel().tolist() for part in rays))
        return np.fromiter(found, float, rays[0].size).reshape(rays[0].shape)


def no_ground(_x: float, _y: float, _top: float, _depth: float) -> float:
    return nan


def find_ground(journey: Journey, probe: Probe, settings: Settings, on_the_spot: bool) -> Ground:
    """Follow the surface that continues from the start, so that a roof is never climbed."""
    max_step = settings.at(MAX_STEP, journey.times) + np.zeros_like(journey.times)
    start = int(np.searchsorted(journey.times, 0))
    x, y, z = journey.path[:, start].tolist()
    heights = (
        probe(x, y, z + above, above + FLOOR_BELOW) for above in (max_step[start], FLOOR_ABOVE)
    )
    first = next((height for height in heights if not isnan(height)), z)
    if on_the_spot:  # the journey is imagined, so the scene's hills and walls are not on it
        return Ground(no_ground, np.full(len(max_step), first), max_step)
    course = np.vstack([journey.path, max_step])
    before, after = (
        _follow(part, probe, first) for part in (course[:, start::-1], course[:, start:])
    )
    return Ground(probe, np.concatenate([before[:0:-1], after]), max_step)


def lay_soles(
    ground: Ground, centre: Floats, yaw: Floats, extent: Floats, near: Floats, reach: Floats
) -> tuple[Floats, Floats]:
    """The height (steps,) and slope (steps, 2) of the plane that each sole lies on.

    `extent` is (3, steps): each sole's heel, tip and half width.
    """
    heel, tip, half = extent[..., None]
    along, across = (
        heel + (tip - heel) * [0.1, 0.1, 0.5, 0.9, 0.9],
        half * [0.6, -0.6, 0, 0.8, -0.8],
    )
    offset = (along + 1j * across) * np.exp(1j * yaw)[:, None]
    x, y = centre[:, :1] + offset.real, centre[:, 1:] + offset.imag
    found = ground.heights(x, y, near[:, None], reach[:, None])
    middle = np.fmax.reduce(found, axis=1)
    found = np.where(np.isnan(found), np.where(np.isnan(middle), near, middle)[:, None], found)

    a, b, _, c, d = found.T
    rise = (c + d - a - b) / np.maximum(1.6 * (tip - heel)[:, 0], 1e-6)
    tilt = (a + c - b - d) / np.maximum(2.8 * half[:, 0], 1e-6)
    level = found - rise[:, None] * along - tilt[:, None] * across
    # Across an edge the foot lies flat on the higher side.
    lies = (np.ptp(level, axis=1) < 0.02) & (np.hypot(rise, tilt) < STEEPEST)
    slope = (rise + 1j * tilt) * np.exp(1j * yaw) * lies
    return np.where(lies, level.max(1), found.max(1)), np.stack([slope.real, slope.imag], 1)


def _follow(course: Floats, probe: Probe, height: float) -> Floats:
    """Where there is nothing to stand on, the floor rises and falls with the journey."""
    travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(course[:3]), axis=0)))
    stations = np.diff(travelled // FLOOR_SPACING, prepend=-1) > 0
    offset, offsets = height - course[2, 0], []
    for x, y, z, reach in course[:, stations].T.tolist():
        found = probe(x, y, height + reach, 2 * reach)
        height = z + offset if isnan(found) else found
        offset = height - z
        offsets.append(offset)
    return course[2] + np.array(offsets)[np.cumsum(stations) - 1]
