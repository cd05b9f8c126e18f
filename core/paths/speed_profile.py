"""How far along its track a character is at each time. Time 0 is when it sets off."""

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

WALKING = 0.45  # an ordinary speed
SOFTEN = 0.75  # ticks either way over which a change of speed begins and ends
FASTEST_TURN, MAX_SWERVE = 0.38, 0.3  # radians a tick, and sideways acceleration
STEEP = 0.15, 0.5  # rise over run, from where it starts to slow to where it is slowest
ON_STAIRS = 0.5  # of the speed
FLIGHT = 0.9  # legs either way over which steepness is measured, so that a kerb is not stairs
TURN_TO_FACE = 1.5  # ticks either way
TRIES = 12


@dataclass(frozen=True)
class Itinerary:
    """All that decides the pace, but for the speed that is asked for."""

    polyline: Polyline
    start: float  # distances along the track
    end: float  # infinite, to go round for ever
    stops: tuple[tuple[float, float], ...] = ()  # a distance within the first lap, and ticks
    push: float = 0.2  # the most acceleration
    standing: bool = True  # or else it is already under way
    corners: float = 1  # how much it heeds them
    climb: Floats | None = None  # (N,) from 0 on the level to 1 on stairs

    def halts(self) -> Iterator[tuple[float, float]]:
        """Where, and for how long. The last is for ever."""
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
    distances: Floats  # (G,) from time -LEAD
    arrival: float  # infinite if it is still on its way when the samples end
    stretch: float = 1  # of time, so as to arrive exactly when asked

    def at(self, times: Floats) -> Floats:
        return sample_spline(self.distances, -LEAD, np.maximum(times, 0) / self.stretch)


LEAD = SOFTEN + 4 * GRID  # ticks sampled before it sets off, and needed after any time that is read


def find_floor(polyline: Polyline, probe: Probe, settings: Settings) -> Floats:
    """(N,) the height of the ground along it, with stairs made a ramp."""
    times = np.append(polyline.distances / WALKING, polyline.length / WALKING + np.array([1, 2, 3]))
    places = polyline.at(polyline.points, times * WALKING).T
    journey = trace_journey(Placement(times, places, np.tile(quat.IDENTITY, (len(times), 1))), True)
    floor = journey.at(find_ground(journey, probe, settings).floor, times[:-3])
    floor = smooth(floor, FLIGHT)
    return floor - polyline.closed * np.linspace(
        0, floor[-1] - floor[0], len(floor)
    )  # laps must join


def find_climb(polyline: Polyline, floor: Floats) -> Floats:
    """(N,) from 0 on the level to 1 on stairs or a slope as steep, up or down."""
    grade = np.abs(np.gradient(floor, polyline.distances[1]))
    return envelope(smoothstep(grade, *STEEP), FLIGHT / 2)


def profile_at_speed(itinerary: Itinerary, speeds: Iterable[float]) -> SpeedProfile:
    """`speeds` are asked for, one for each sample of the grid from time 0."""
    polyline, push = itinerary.polyline, itinerary.push
    limits, spacing = _limits(itinerary).tolist(), polyline.distances[1].item()
    climb = 0 * polyline.distances if itinerary.climb is None else itinerary.climb
    shares, cells = (1 - (1 - ON_STAIRS) * climb).tolist(), len(limits) - polyline.closed
    halts, change = itinerary.halts(), push * GRID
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
            speed = min(wanted, limits[cell], sqrt(2 * push * (halt - place)))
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
    """At the one speed that takes this long. If none does, it is the soonest, and so is late."""
    profile = profile_at_speed(itinerary, repeat(fastest))
    distance = itinerary.end - itinerary.start
    if profile.arrival > arrival or not distance:
        return profile
    # The time taken is nearly in proportion to the slowness, and never grows faster than `slope`.
    slowness, slope, before = arrival / distance, distance / ON_STAIRS, None
    for _ in range(TRIES):
        profile = profile_at_speed(itinerary, repeat(1 / slowness))
        if abs(late := profile.arrival - arrival) <= GRID:
            break
        if before and (before[1] - late) * (before[0] - slowness) > 0:
            slope = (before[1] - late) / (before[0] - slowness)
        before, slowness = (slowness, late), max(slowness - late / slope, 1 / fastest)
    return replace(profile, stretch=arrival / profile.arrival)


def turn_to_face(yaw: Floats) -> Floats:
    """(G,) as a body can follow it, through a stepped key or as it passes what it faces."""
    return smooth(limit_rate(np.unwrap(yaw), np.full(len(yaw), 2 * FASTEST_TURN)), TURN_TO_FACE)


def _limits(itinerary: Itinerary) -> Floats:
    """(N,) the most speed at each point that leaves room to slow for every corner ahead."""
    polyline = itinerary.polyline
    bend = np.maximum(running_max(polyline.bend, 2 * GRID) * itinerary.corners, 1e-6)
    squares = np.minimum((FASTEST_TURN / bend) ** 2, MAX_SWERVE / bend)
    squares = np.append(squares, squares[1:]) if polyline.closed else squares
    gained = 2 * itinerary.push * polyline.distances[1] * np.arange(len(squares))
    return np.sqrt(np.minimum.accumulate((squares + gained)[::-1])[::-1] - gained)[: len(bend)]
