"""How far along its polyline a character is at each time. Time 0 is when it sets off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, repeat
from math import inf, sqrt

import numpy as np

from ..ground.floor import find_ground
from ..ground.raycast import Probe
from ..journey.trace import trace_journey
from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..maths.signals import (
    GRID,
    envelope,
    limit_rate,
    running_max,
    sample_spline,
    smooth,
    smoothstep,
)
from ..maths.transforms import Placement
from ..settings import Settings
from .polyline import Polyline

WALKING = 0.45  # legs a tick: an ordinary walking speed
SOFTEN = 0.75  # ticks either way over which a change of speed begins and ends
LEAD = SOFTEN + 4 * GRID  # ticks sampled before setting off, and needed after any time that is read
FASTEST_TURN = 0.38  # radians a tick, round a corner
MAX_SWERVE = 0.3  # legs a tick squared of sideways acceleration
SLOWING_GRADES = 0.15, 0.5  # rise over run, from where slowing starts to where it is greatest
STAIRS_SPEED = 0.5  # of the speed that is asked for
GRADE_SPAN = 0.9  # legs either way over which steepness is measured, so that a kerb is not stairs
TURN_TO_FACE = 1.5  # ticks either way over which a change of facing is smoothed
FASTEST_FACING = 2 * FASTEST_TURN  # radians a tick, in a change of facing
MAX_TRIES = 12  # at finding the speed that arrives on time


@dataclass(frozen=True)
class Itinerary:
    """All that decides a speed profile, but for the speed that is asked for."""

    polyline: Polyline
    start: float  # this and `end` are distances along the polyline
    end: float  # infinite, to go round for ever
    stops: tuple[tuple[float, float], ...] = ()  # (distance within the first lap, ticks to wait)
    acceleration: float = 0.2  # the most, in legs a tick squared
    standing: bool = True  # the character starts from rest, and is not already under way
    corners: float = 1  # how much corners slow it; 0 ignores them
    climb: Floats | None = None  # (N,) from 0 on the level to 1 on stairs

    def halts(self) -> Iterator[tuple[float, float]]:
        """The distance of each halt in turn, and the ticks that it lasts. The last is for ever."""
        laps = count() if self.polyline.closed and self.stops else (0,)
        for lap in laps:
            for place, wait in sorted(self.stops):
                if (place := place + lap * self.polyline.length) >= self.end:
                    yield self.end, inf
                    return
                if place >= self.start:
                    yield place, wait + 2 * SOFTEN
        yield self.end, inf


@dataclass(frozen=True)
class SpeedProfile:
    """The distance along a polyline at each sample of the grid."""

    distances: Floats  # (G,) from time -LEAD
    arrival: float  # ticks; infinite if the character is still on its way when the samples end
    stretch: float = 1  # of time, so as to arrive exactly when asked

    def at(self, times: Floats) -> Floats:
        """The distance along the polyline at these times."""
        return sample_spline(self.distances, -LEAD, np.maximum(times, 0) / self.stretch)


def find_floor(polyline: Polyline, probe: Probe, settings: Settings) -> Floats:
    """(N,) the height of the ground along the polyline, with stairs made a ramp."""
    times = np.append(polyline.distances / WALKING, polyline.length / WALKING + np.array([1, 2, 3]))
    places = polyline.at(polyline.points, times * WALKING).T
    journey = trace_journey(Placement(times, places, np.tile(quat.IDENTITY, (len(times), 1))), True)
    floor = journey.at(find_ground(journey, probe, settings).floor, times[:-3])
    floor = smooth(floor, GRADE_SPAN)
    # The laps of a closed line must join.
    return floor - polyline.closed * np.linspace(0, floor[-1] - floor[0], len(floor))


def find_climb(polyline: Polyline, floor: Floats) -> Floats:
    """(N,) the steepness, from 0 on the level to 1 on stairs or a slope as steep, up or down."""
    grade = np.abs(np.gradient(floor, polyline.distances[1]))
    return envelope(smoothstep(grade, *SLOWING_GRADES), GRADE_SPAN / 2)


def profile_at_speed(itinerary: Itinerary, speeds: Iterable[float]) -> SpeedProfile:
    """The profile that keeps as near to `speeds` as corners, stairs and stops allow.

    There is one speed for each sample of the grid from time 0.
    """
    polyline, acceleration = itinerary.polyline, itinerary.acceleration
    limits, spacing = _speed_limits(itinerary).tolist(), polyline.distances[1].item()
    climb = 0 * polyline.distances if itinerary.climb is None else itinerary.climb
    shares, cells = (1 - (1 - STAIRS_SPEED) * climb).tolist(), len(limits) - polyline.closed
    halts, change = itinerary.halts(), acceleration * GRID
    halt, wait = next(halts)
    place, arrival = itinerary.start, inf
    speed, resting = (0.0, SOFTEN + 2 * GRID) if itinerary.standing else (inf, 0.0)
    places = [place]
    for wanted in speeds:
        if resting > 0:
            resting -= GRID
        else:
            cell = int(place / spacing) % cells
            wanted *= shares[cell]
            if speed != inf:
                wanted = min(max(wanted, speed - change), speed + change)
            speed = min(wanted, limits[cell], sqrt(2 * acceleration * (halt - place)))
            place += speed * GRID
            if place >= halt:
                place, speed, resting = halt, 0.0, wait
                if wait == inf:
                    arrival = (len(places) + 1) * GRID + SOFTEN
                    places += [place] * round(2 * LEAD / GRID)
                    break
                halt, wait = next(halts)
        places.append(place)
    before = places[0] + (places[1] - places[0]) * np.arange(-round(LEAD / GRID), 0)
    return SpeedProfile(smooth(np.append(before, places), SOFTEN), arrival)


def profile_to_arrive(itinerary: Itinerary, arrival: float, fastest: float) -> SpeedProfile:
    """The profile at the one speed that arrives after `arrival` ticks.

    If even the `fastest` speed is too slow, the profile is at that speed, and so is late.
    """
    profile = profile_at_speed(itinerary, repeat(fastest))
    distance = itinerary.end - itinerary.start
    if profile.arrival > arrival or not distance:
        return profile
    # The time taken is nearly in proportion to the slowness, and never grows faster than `slope`.
    slowness, slope, before = arrival / distance, distance / STAIRS_SPEED, None
    for _ in range(MAX_TRIES):
        profile = profile_at_speed(itinerary, repeat(1 / slowness))
        if abs(late := profile.arrival - arrival) <= GRID:
            break
        if before and (before[1] - late) * (before[0] - slowness) > 0:
            slope = (before[1] - late) / (before[0] - slowness)
        before, slowness = (slowness, late), max(slowness - late / slope, 1 / fastest)
    return replace(profile, stretch=arrival / profile.arrival)


def turn_to_face(yaw: Floats) -> Floats:
    """(G,) the yaw as a body can follow it, through a stepped key or past what it faces."""
    return smooth(limit_rate(np.unwrap(yaw), np.full(len(yaw), FASTEST_FACING)), TURN_TO_FACE)


def _speed_limits(itinerary: Itinerary) -> Floats:
    """(N,) the most speed at each point that leaves room to slow for every corner ahead."""
    polyline = itinerary.polyline
    bend = np.maximum(running_max(polyline.bend, 2 * GRID) * itinerary.corners, 1e-6)
    squares = np.minimum((FASTEST_TURN / bend) ** 2, MAX_SWERVE / bend)
    squares = np.append(squares, squares[1:]) if polyline.closed else squares
    gained = 2 * itinerary.acceleration * polyline.distances[1] * np.arange(len(squares))
    return np.sqrt(np.minimum.accumulate((squares + gained)[::-1])[::-1] - gained)[: len(bend)]
