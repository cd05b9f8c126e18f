"""Decides when the body leaves the ground, and where it comes down."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, sqrt

import numpy as np

from ..journey.cues import Jump
from ..journey.trace import Journey
from ..maths.arrays import Bools, Floats
from ..maths.signals import GRID, derivative, smooth
from ..settings import Settings
from ..settings.crouch_and_jump import AUTO_JUMP
from .raycast import HEADROOM, Probe, surface

SHORTEST_FLIGHT, LONGEST_FLIGHT = 0.7, 6.0  # ticks
BETWEEN = 1.3  # ticks on the ground, at the least, from one flight to the next
DEEPEST = 12  # legs below the floor that a landing is looked for
STEPPED_OVER = 0.45  # the widest gap that needs no jump
WIDEST, WIDER_WITH_SPEED = 2.0, 2.0  # the widest gap that is jumped, and more a unit of speed
LOOKS_ACROSS = 9  # ticks of the journey in which the far side of a gap is looked for
SCAN = 0.04  # legs between the probes across a gap
BEFORE_EDGE, PAST_EDGE = 0.24, 0.15  # how far the hips are from the edge at take-off and landing
STEEPNESS = 0.8  # of the take-off across a gap: rise over run
HOP, CLEARS_LEDGE = 0.14, 1.15  # how far up and out the body springs to drop off a ledge
SCRAMBLES = 0.35  # a jump goes this much higher than was asked, to land on something
ONE_FOOTED = 0.14  # the speed from which a jump is from one foot to the other
ONE_FOOTED_HURRIED = 0.25  # the speed from which it is so if the body hangs back first
END_MARGIN = 1  # ticks of the journey that must be left after a flight
SLOWS = 0.6  # the most of its speed that the body gives up, either side of a hurried flight
MIN_SLOWING = 1.5  # ticks over which the body hangs back before a hurried flight, or waits after
PUSH_EASE = 0.3  # ticks either way over which the changes of speed round a flight are smoothed


@dataclass(frozen=True)
class JourneySamples:
    """The points of a journey under which the ground is probed."""

    path: Floats  # (3, samples)
    max_step: Floats  # (samples,)
    times: Floats  # (samples,)

    def __getitem__(self, rows: slice | Bools) -> "JourneySamples":
        return JourneySamples(self.path[:, rows], self.max_step[rows], self.times[rows])

    @property
    def columns(self) -> tuple[Floats, ...]:
        """The samples' x, y, z, highest step and time."""
        return (*self.path, self.max_step, self.times)

    def tolist(self) -> list[list[float]]:
        """Each sample's `columns` as plain floats, which are quicker to loop over."""
        return np.transpose(self.columns).tolist()


@dataclass(frozen=True)
class Flight:
    """The part of a jump that is spent in the air."""

    start: float
    end: float
    from_floor: float
    to_floor: float
    duration: float  # ticks. The journey may take longer over it, and must then be hurried
    both_feet: bool  # it leaves from both feet, and not from one in its stride

    @property
    def launch(self) -> float:
        """The body's upward speed at take-off."""
        return (self.to_floor - self.from_floor) / self.duration + self.duration / 2

    @property
    def impact(self) -> float:
        """The body's downward speed on landing."""
        return self.duration - self.launch


class JumpFinder:
    """Gathers a journey's `flights` in order of time, as its floor is followed."""

    def __init__(
        self,
        samples: JourneySamples,
        probe_at: Callable[[float], Probe],
        settings: Settings,
        jumps: tuple[Jump, ...],
    ) -> None:
        self._samples, self._times, self._probe_at = samples, samples.times, probe_at
        self._settings = settings
        self.flights: list[Flight] = []
        first, last = self._times[[0, -1]]
        # The jumps that the animator has asked for, by sample.
        self.asked = {
            round((jump.time - first) / GRID): jump
            for jump in jumps
            if first <= jump.time < last - LONGEST_FLIGHT - END_MARGIN
        }

    def jump(self, row: int, floor: float) -> Flight | None:
        """Add the flight asked for at this sample: so high, and down to the first surface met."""
        time, height = self.asked[row]
        launch, to_floor = sqrt(2 * height), floor
        duration = 2 * launch
        for x, y, _, _, now in self._samples[row : row + int(LONGEST_FLIGHT / GRID)].tolist():
            if (flown := now - time) > launch:
                probe, top = self._probe_at(now), floor + height + SCRAMBLES
                # Anything higher is a wall, which is gone through as it is in a walk.
                walled = not isnan(probe(x, y, top + HEADROOM, HEADROOM))
                under = floor if walled else probe(x, y, top, top - floor + DEEPEST)
                if floor + launch * flown - flown**2 / 2 <= under:
                    falls = max(floor + height - under, HOP if under > floor + HOP else 0)
                    exact = sqrt(2 * max(under + falls - floor, 0)) + sqrt(2 * falls)
                    past_edge = PAST_EDGE / max(self._speed(now), ONE_FOOTED_HURRIED)
                    late = flown > exact + 2 * GRID  # it has only now come over that surface
                    to_floor, duration = under, flown + past_edge if late else exact
                    break
        duration = max(duration, SHORTEST_FLIGHT)
        return self._add(time, time + duration, floor, to_floor, duration)

    def from_edge(self, row: int, floor: float) -> Flight | None:
        """Add a flight over the gap or ledge just after this sample, if one is wanted."""
        now = float(self._times[row])
        if self._settings.at(AUTO_JUMP, np.array(now)) < 0.5:
            return None
        travelled, speed = self._travelled, self._speed(now)
        furthest = min(
            WIDEST + WIDER_WITH_SPEED * speed,
            np.interp(now + LOOKS_ACROSS, self._times, travelled) - travelled[row],
        )
        way = travelled[row] + np.arange(0, furthest, SCAN)
        level, below = [], []
        for x, y, _, reach, time in np.transpose(
            [np.interp(way, travelled, each) for each in self._samples.columns]
        ).tolist():
            probe = self._probe_at(time)
            level.append(not isnan(surface(probe, x, y, floor, reach)))
            below.append(probe(x, y, floor + reach + HEADROOM, reach + HEADROOM + DEEPEST))
        if all(level):
            return None
        edge = level.index(False)
        if below[edge] > floor:  # it is a wall
            return None
        start = float(np.interp(way[edge] - BEFORE_EDGE, travelled, self._times))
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
        """Add a flight that goes at least `length` along the journey, in at most `duration`."""
        end = float(
            np.interp(
                np.interp(start, self._times, self._travelled) + length,
                self._travelled,
                self._times,
            )
        )
        spare = max(start + (2 * SHORTEST_FLIGHT if may_be_low else duration) - end, 0)
        sooner = min(spare / 2 * may_be_low, start - self._earliest_start)
        start, end = start - max(sooner, 0), end + spare - max(sooner, 0)
        if end > self._times[-1] - END_MARGIN:
            return None
        x, y, _, reach, _ = (
            float(np.interp(end, self._times, each)) for each in self._samples.columns
        )
        found = surface(self._probe_at(end), x, y, far_floor, reach)
        return self._add(
            start, end, floor, far_floor if isnan(found) else found, min(duration, end - start)
        )

    def _add(
        self, start: float, end: float, floor: float, to_floor: float, duration: float
    ) -> Flight | None:
        """Add a flight and return it, unless it would start too soon after the last."""
        if start < self._earliest_start - 1e-9:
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
    def _earliest_start(self) -> float:
        """The earliest time at which another flight may start."""
        return self.flights[-1].end + BETWEEN if self.flights else float(self._times[0])

    def _both_feet(self, start: float, hangs_back: bool) -> bool:
        return self._speed(start) < (ONE_FOOTED_HURRIED if hangs_back else ONE_FOOTED)

    def _speed(self, time: float) -> float:
        return float(np.ptp(np.interp((time, time + GRID), self._times, self._travelled))) / GRID

    @cached_property
    def _travelled(self) -> Floats:
        """The distance over the ground to each sample."""
        return np.append(0, np.cumsum(np.hypot(*np.diff(self._samples.path[:2])) + 1e-9))


def _hop_down(drop: float) -> float:
    """The ticks that a hop off a ledge takes, to a floor `drop` lower."""
    return sqrt(2 * HOP) + sqrt(2 * max(HOP + drop, 0))


def retime_for_flights(
    journey: Journey, floor: Floats, flights: tuple[Flight, ...]
) -> tuple[Journey, Floats, tuple[Flight, ...]]:
    """The journey, floor and flights, retimed so that each flight lasts only its `duration`.

    Where the journey is too slow for a flight, the body hangs back before it and waits after it.
    """
    times, ahead, hurried = journey.times, np.zeros(len(journey.times)), []
    for flight in flights:
        spare = (flight.end - flight.start - flight.duration) / 2
        start, end, slowing = (
            flight.start + spare,
            flight.end - spare,
            max(spare / SLOWS, MIN_SLOWING),
        )
        ahead += np.interp(
            times, (start - slowing, start, end, end + slowing), (0, -spare, spare, 0)
        )
        hurried.append(replace(flight, start=start, end=end))
    if np.abs(ahead).max() < 1e-9:
        return journey, floor, flights
    then = np.maximum.accumulate(times + smooth(ahead, PUSH_EASE))
    slowed = np.minimum(derivative(then), 1)  # the steps either side are not to be quickened
    retimed = Journey(
        times,
        path=journey.at(journey.path, then),
        facing=journey.at(journey.facing, then),
        heading=journey.at(journey.heading, then),
        velocity=journey.at(journey.velocity, then) * slowed,
        acceleration=journey.at(journey.acceleration, then),
        speed=journey.at(journey.speed, then) * slowed,
        turning=journey.at(journey.turning, then) * slowed,
    )
    return retimed, journey.at(floor, then), tuple(hurried)
