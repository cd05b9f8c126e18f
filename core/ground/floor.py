"""The floor along a journey, and the surface near it at any point."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import isnan

import numpy as np

from ..journey.cues import Jump
from ..journey.trace import Journey
from ..maths.arrays import Amount, Floats
from ..settings import Settings
from ..settings.steps import MAX_STEP
from .jump_finding import Flight, JumpFinder
from .platforms import PlatformSpace
from .raycast import Probe, first_floor, no_ground, surface, surfaces

FLOOR_SPACING = 0.2


@dataclass(frozen=True)
class Ground:
    probe: Probe
    floor: Floats  # (G,) the height of the surface that the journey follows
    max_step: Floats  # (G,)
    space: PlatformSpace | None = None  # if any of it moves
    flights: tuple[Flight, ...] = ()

    def at(self, time: float) -> "Ground":
        return replace(self, probe=self.space.probe_at(time)) if self.space else self

    def heights(self, places: Floats, near: Amount, reach: Amount) -> Floats:
        """The surface at each place, given as x + iy, or NaN."""
        rays = np.empty((4, *places.shape))
        rays[0], rays[1], rays[2], rays[3] = places.real, places.imag, near, reach
        return surfaces(self.probe, rays.reshape(4, -1)).reshape(places.shape)


def find_ground(
    journey: Journey,
    probe: Probe,
    settings: Settings,
    in_place: bool = False,
    space: PlatformSpace | None = None,
    jumps: tuple[Jump, ...] = (),
) -> Ground:
    """Follow the surface that continues from the start, so that a roof is never climbed."""
    times, start = journey.times, journey.start
    max_step = settings.at(MAX_STEP, times) + np.zeros_like(times)

    def probe_at(time: float) -> Probe:
        return space.probe_at(time) if space else probe

    first = first_floor(
        probe_at(times[start]), journey.path[:, start].tolist(), settings, times[start]
    )
    if in_place:  # so the scene's hills and walls are not on it
        probe = no_ground
    course = np.vstack([journey.path, max_step, times])
    finder = JumpFinder(course[:, start:], probe_at, settings, jumps)
    if in_place and not jumps:
        return Ground(probe, np.full(len(times), first), max_step)
    before = _follow(course[:, start::-1], probe_at, first, None)
    after = _follow(course[:, start:], probe_at, first, finder)
    floor = np.concatenate([before[:0:-1], after])
    return Ground(probe, floor, max_step, space, tuple(finder.flights))


def _follow(
    course: Floats, probe_at: Callable[[float], Probe], height: float, finder: JumpFinder | None
) -> Floats:
    """Where there is nothing to stand on, the floor rises and falls with the journey."""
    travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(course[:3]), axis=0) + 1e-9))
    stations = np.diff(travelled // FLOOR_SPACING, prepend=-1) > 0
    asked = finder.asked if finder else {}
    stations[list(asked)] = True
    found: dict[int, float] = {}
    level, last, stood = course[2, 0], -1, False
    rows = np.flatnonzero(stations).tolist()
    for row, (x, y, z, reach, time) in zip(rows, course[:, stations].T.tolist(), strict=True):
        if row <= last:  # it is in the air
            continue
        probe, carried = probe_at(time), height + z - level
        here, level = surface(probe, x, y, height, reach), z
        flight = finder.from_edge(last, height) if finder and stood and isnan(here) else None
        if isnan(here):  # the object's own height says whether it has come to another floor
            here = surface(probe, x, y, z, reach)
        stood, height, last = not isnan(here), carried if isnan(here) else here, row
        found[row] = height
        if flight := flight or (finder.jump(row, height) if finder and row in asked else None):
            first, last = np.searchsorted(course[4], (flight.start, flight.end)).tolist()
            while found and next(reversed(found)) >= first:
                found.popitem()
            middle, height, level = (first + last) // 2, flight.to_floor, course[2, last]
            found |= {
                first: flight.from_floor,
                middle: flight.from_floor,
                middle + 1: height,
                last: height,
            }
            stood = True
    return np.interp(travelled, travelled[list(found)], list(found.values()))
