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
from .jump_finding import Flight, JourneySamples, JumpFinder
from .platforms import PlatformSpace
from .raycast import Probe, first_floor, no_ground, surface, surfaces

FLOOR_SPACING = 0.2  # legs of travel between the probes that follow the floor


@dataclass(frozen=True)
class Ground:
    """What there is to stand on along one journey."""

    probe: Probe
    floor: Floats  # (G,) the height of the surface that the journey follows
    max_step: Floats  # (G,) the most that one step may climb or drop
    space: PlatformSpace | None = None  # if any of the ground moves
    flights: tuple[Flight, ...] = ()

    def at(self, time: float) -> "Ground":
        """The ground with any moving platforms where they are at this time."""
        return replace(self, probe=self.space.probe_at(time)) if self.space else self

    def heights(self, places: Floats, near: Amount, reach: Amount) -> Floats:
        """The surface's height at each x + iy, within `reach` of the height `near`, or NaN."""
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
    """Find the floor's height all along a journey, and the flights of its jumps.

    The floor is the surface that continues from the start, so that a roof is never climbed. The
    flights are those of `jumps`, and those that gaps and ledges call for.
    """
    times, start = journey.times, journey.start
    max_step = settings.at(MAX_STEP, times) + np.zeros_like(times)

    def probe_at(time: float) -> Probe:
        return space.probe_at(time) if space else probe

    first = first_floor(
        probe_at(times[start]), journey.path[:, start].tolist(), settings, times[start]
    )
    if in_place:  # the travel is virtual, so it meets none of the scene's hills and walls
        probe = no_ground
    samples = JourneySamples(journey.path, max_step, times)
    finder = JumpFinder(samples[start:], probe_at, settings, jumps)
    if in_place and not jumps:
        return Ground(probe, np.full(len(times), first), max_step)
    before = _follow(samples[start::-1], probe_at, first, None)
    after = _follow(samples[start:], probe_at, first, finder)
    floor = np.concatenate([before[:0:-1], after])
    return Ground(probe, floor, max_step, space, tuple(finder.flights))


def _follow(
    samples: JourneySamples,
    probe_at: Callable[[float], Probe],
    height: float,
    finder: JumpFinder | None,
) -> Floats:
    """The floor's height at each sample, from `height` on. `finder` gathers flights on the way.

    Where there is nothing to stand on, the floor rises and falls with the journey.
    """
    travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(samples.path), axis=0) + 1e-9))
    probed = np.diff(travelled // FLOOR_SPACING, prepend=-1) > 0
    asked = finder.asked if finder else {}
    probed[list(asked)] = True
    found: dict[int, float] = {}
    last_z, last, stood = samples.path[2, 0], -1, False
    rows = np.flatnonzero(probed).tolist()
    for row, (x, y, z, reach, time) in zip(rows, samples[probed].tolist(), strict=True):
        if row <= last:  # the body is in the air
            continue
        probe, carried = probe_at(time), height + z - last_z
        here, last_z = surface(probe, x, y, height, reach), z
        flight = finder.from_edge(last, height) if finder and stood and isnan(here) else None
        if isnan(here):  # the object's own height says whether it has come to another floor
            here = surface(probe, x, y, z, reach)
        stood, height, last = not isnan(here), carried if isnan(here) else here, row
        found[row] = height
        if flight := flight or (finder.jump(row, height) if finder and row in asked else None):
            first, last = np.searchsorted(samples.times, (flight.start, flight.end)).tolist()
            while found and next(reversed(found)) >= first:
                found.popitem()
            middle, height, last_z = (first + last) // 2, flight.to_floor, samples.path[2, last]
            found |= {
                first: flight.from_floor,
                middle: flight.from_floor,
                middle + 1: height,
                last: height,
            }
            stood = True
    return np.interp(travelled, travelled[list(found)], list(found.values()))
