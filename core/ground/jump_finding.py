"""Decides when the body leaves the ground, and where it comes down."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, sqrt

import numpy as np

from ..journey.cues import Jump
from ..journey.trace import Journey
from ..maths.arrays import Floats
from ..maths.signals import GRID, derivative, smooth
from ..settings import Settings
from ..settings.crouch_and_jump import AUTO_JUMP
from .raycast import HEADROOM, Probe, surface

SHORTEST_FLIGHT, LONGEST_FLIGHT = 0.7, 6.0  # ticks
BETWEEN = 1.3  # ticks on the ground, at the least, from one flight to the next
DEEPEST = 12
STEPPED_OVER = 0.45  # the widest gap that needs no jump
WIDEST = 2.0, 2.0  # that is jumped, and how much wider for each unit of speed
LOOKS_ACROSS = 9  # ticks
SCAN = 0.04  # between probes along the way
BEFORE_EDGE, PAST_EDGE = 0.24, 0.15  # where the hips are as it takes off, and as it lands
STEEPNESS = 0.8  # of the take-off across a gap: rise over run
HOP, CLEARS_LEDGE = 0.14, 1.15  # how far up and out it springs to drop off a ledge
SCRAMBLES = 0.35  # a jump goes this much higher than was asked, to land on something
# From this speed on it leaps from one foot to the other; the second is if it hangs back first.
ONE_FOOTED = 0.14, 0.25
SLOWS = 0.6  # the most of its speed that it gives up, either side of a hurried flight
PUSH_EASE = 0.3  # ticks either way


@dataclass(frozen=True)
class Flight:
    start: float
    end: float
    from_floor: float
    to_floor: float
    duration: float  # ticks. The journey may take longer over it, and must then be hurried
    both_feet: bool

    @property
    def launch(self) -> float:
        """Its upward speed."""
        return (self.to_floor - self.from_floor) / self.duration + self.duration / 2

    @property
    def impact(self) -> float:
        return self.duration - self.launch


class JumpFinder:
    """`course` is (5, samples): x, y, z, the highest step, and time."""

    def __init__(
        self,
        course: Floats,
        probe_at: Callable[[float], Probe],
        settings: Settings,
        jumps: tuple[Jump, ...],
    ) -> None:
        self._course, self._times, self._probe_at = course, course[4], probe_at
        self._settings = settings
        self.flights: list[Flight] = []
        first, last = self._times[[0, -1]]
        self.asked = {
            round((jump.time - first) / GRID): jump
            for jump in jumps
            if first <= jump.time < last - LONGEST_FLIGHT - 1
        }

    def jump(self, row: int, floor: float) -> Flight | None:
        """As high as was asked, and down to the first surface in the way."""
        time, height = self.asked[row]
        launch, to_floor = sqrt(2 * height), floor
        duration = 2 * launch
        for x, y, _, _, now in self._course[:, row:][:, : int(LONGEST_FLIGHT / GRID)].T.tolist():
            if (flown := now - time) > launch:
                probe, top = self._probe_at(now), floor + height + SCRAMBLES
                # Anything higher is a wall, which is gone through as it is in a walk.
                walled = not isnan(probe(x, y, top + HEADROOM, HEADROOM))
                under = floor if walled else probe(x, y, top, top - floor + DEEPEST)
                if floor + launch * flown - flown**2 / 2 <= under:
                    falls = max(floor + height - under, HOP if under > floor + HOP else 0)
                    exact = sqrt(2 * max(under + falls - floor, 0)) + sqrt(2 * falls)
                    past_edge = PAST_EDGE / max(self._speed(now), ONE_FOOTED[1])
                    late = flown > exact + 2 * GRID  # it has only now come over that surface
                    to_floor, duration = under, flown + past_edge if late else exact
                    break
        duration = max(duration, SHORTEST_FLIGHT)
        return self._add(time, time + duration, floor, to_floor, duration)

    def from_edge(self, row: int, floor: float) -> Flight | None:
        """The floor ends soon after this sample. Jump to where it goes on, if that is wanted."""
        now = float(self._times[row])
        if self._settings.at(AUTO_JUMP, np.array(now)) < 0.5:
            return None
        gone, speed = self._gone, self._speed(now)
        furthest = min(
            WIDEST[0] + WIDEST[1] * speed,
            np.interp(now + LOOKS_ACROSS, self._times, gone) - gone[row],
        )
        way = gone[row] + np.arange(0, furthest, SCAN)
        level, below = [], []
        for x, y, _, reach, time in np.transpose(
            [np.interp(way, gone, each) for each in self._course]
        ).tolist():
            probe = self._probe_at(time)
            level.append(not isnan(surface(probe, x, y, floor, reach)))
            below.append(probe(x, y, floor + reach + HEADROOM, reach + HEADROOM + DEEPEST))
        if all(level):
            return None
        edge = level.index(False)
        if below[edge] > floor:  # it is a wall
            return None
        start = float(np.interp(way[edge] - BEFORE_EDGE, gone, self._times))
        if any(level[edge:]):
            far = level.index(True, edge)
            if way[far] - way[edge] < STEPPED_OVER:
                return None
            length = way[far] - way[edge] + BEFORE_EDGE + PAST_EDGE
            duration = max(sqrt(2 * STEEPNESS * length), _hop_down(floor - below[far]))
            return self._across(
                start, length, floor, min(below[far], floor + HEADROOM), duration, True
            )
        lands = [k for k in range(edge, len(way)) if below[k] < floor]
        if not lands:
            return None
        clear = next((k for k in lands if way[k] > way[edge] + CLEARS_LEDGE / 2), lands[-1])
        length = max(way[lands[0]] - way[edge] + BEFORE_EDGE + PAST_EDGE, CLEARS_LEDGE)
        duration = _hop_down(floor - below[clear])
        return self._across(start, length, floor, below[clear], duration, False)

    def _across(
        self,
        start: float,
        length: float,
        floor: float,
        far_floor: float,
        duration: float,
        may_be_low: bool,
    ) -> Flight | None:
        """At least this far, in no more than this time."""
        end = float(
            np.interp(np.interp(start, self._times, self._gone) + length, self._gone, self._times)
        )
        spare = max(start + (2 * SHORTEST_FLIGHT if may_be_low else duration) - end, 0)
        sooner = min(spare / 2 * may_be_low, start - self._free_from)
        start, end = start - max(sooner, 0), end + spare - max(sooner, 0)
        if end > self._times[-1] - 1:
            return None
        x, y, _, reach, _ = (float(np.interp(end, self._times, each)) for each in self._course)
        found = surface(self._probe_at(end), x, y, far_floor, reach)
        return self._add(
            start, end, floor, far_floor if isnan(found) else found, min(duration, end - start)
        )

    def _add(
        self, start: float, end: float, floor: float, to_floor: float, duration: float
    ) -> Flight | None:
        if start < self._free_from - 1e-9:
            return None
        self.flights.append(
            Flight(
                start,
                end,
                floor,
                to_floor,
                duration,
                self._both_feet(start, end - start > duration + 1e-6),
            )
        )
        return self.flights[-1]

    @property
    def _free_from(self) -> float:
        return self.flights[-1].end + BETWEEN if self.flights else float(self._times[0])

    def _both_feet(self, start: float, hangs_back: bool) -> bool:
        return self._speed(start) < ONE_FOOTED[hangs_back]

    def _speed(self, time: float) -> float:
        return float(np.ptp(np.interp((time, time + GRID), self._times, self._gone))) / GRID

    @cached_property
    def _gone(self) -> Floats:
        return np.append(0, np.cumsum(np.hypot(*np.diff(self._course[:2])) + 1e-9))


def _hop_down(drop: float) -> float:
    """How long it takes."""
    return sqrt(2 * HOP) + sqrt(2 * max(HOP + drop, 0))


def retime_for_flights(
    journey: Journey, floor: Floats, flights: tuple[Flight, ...]
) -> tuple[Journey, Floats, tuple[Flight, ...]]:
    """Where the journey is too slow for a flight, hang back before it and wait after it."""
    times, ahead, hurried = journey.times, np.zeros(len(journey.times)), []
    for flight in flights:
        spare = (flight.end - flight.start - flight.duration) / 2
        start, end, slowing = flight.start + spare, flight.end - spare, max(spare / SLOWS, 1.5)
        ahead += np.interp(
            times, (start - slowing, start, end, end + slowing), (0, -spare, spare, 0)
        )
        hurried.append(replace(flight, start=start, end=end))
    if np.abs(ahead).max() < 1e-9:
        return journey, floor, flights
    then = np.maximum.accumulate(times + smooth(ahead, PUSH_EASE))
    slowed = np.minimum(derivative(then), 1)  # the steps either side are not to be quickened
    path, facing, heading, velocity, acceleration, speed, turning, floor = (
        journey.at(each, then) for each in (*list(vars(journey).values())[1:], floor)
    )
    journey = Journey(
        times,
        path,
        facing,
        heading,
        velocity * slowed,
        acceleration,
        speed * slowed,
        turning * slowed,
    )
    return journey, floor, tuple(hurried)
