"""Takes the steps one after another.

One rule serves walking, starting, stopping, turning on the spot and stairs: when the clock says
that a step is due, the foot takes it if it is not already where the journey wants it, and lands on
the nearest good foothold, as much sooner or later as that is nearer or further.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import dist, inf, nan

import numpy as np

from ..ground.jump_finding import Flight
from ..journey.trace import Journey
from ..maths.signals import GRID
from ..settings import Settings
from ..settings.movement import STEP_THRESHOLD
from ..settings.steps import LEG_STANCE_TIME
from .cadence import Cadence
from .foot_targets import FootTargets
from .footholds import Foothold, FootholdFinder

NEAR_ENOUGH = 0.06  # a foot this near its place is left there
SHORT_STRIDE = 0.13  # in one shorter than this, a foothold hardly moves a landing
TURN_RADIUS = 0.4  # makes a turn of the foot comparable with a distance
LONGEST_WAIT = 1.9  # ticks, from a first step being worth taking to its landing
SOONEST, LATEST = -0.14, 0.25  # strides by which a foothold may move a landing
CATCH_UP = 0.07  # strides of a phase offset that each step takes up, after a start
GATHERS = 0.9  # ticks before a jump from both feet, by when both are down
LONGEST_PUSH = 1.25  # ticks on the foot that a leap is made from
FITS_STEPS = 1.9, 3.8  # the most strides, and ticks, before that in which steps are fitted to it
TOGETHER = 0.04  # ticks between two feet that land from a jump
AHEAD_OF_LANDING = 0.3  # ticks: the feet come down where the body will then be


@dataclass
class Step:
    side: int
    phase: float  # of the clock, as it lands
    yaw: float
    foothold: Foothold
    sample: int  # of the grid, at which the ground was read
    flight: int = -1  # that the foot flies in when it leaves
    lift: float = nan  # if that decides when it leaves
    from_flight: bool = False  # it is the first to touch down


class StepPlanner:
    def __init__(
        self,
        journey: Journey,
        cadence: Cadence,
        foot_targets: FootTargets,
        finder: FootholdFinder,
        flights: tuple[Flight, ...],
        settings: Settings,
    ) -> None:
        self._journey, self._cadence, self._foot_targets = journey, cadence, foot_targets
        self._phase, self._finder, self._flights = (
            cadence.phase.data,
            finder,
            flights,
        )  # read one by one
        # A foot that lands now belongs where the journey will be half way through its stance.
        centres = np.interp(cadence.phase + cadence.duty / 2, cadence.phase, journey.times)
        for flight in flights:
            before = journey.times < flight.start
            push = 0 if flight.both_feet else self._push(flight)
            centres[before] = np.minimum(centres[before], flight.start - 0.1 - 0.45 * push)
        self._centres = np.searchsorted(journey.times, centres)
        wanted = [foot_targets.place.real, foot_targets.place.imag, foot_targets.yaw * TURN_RADIUS]
        self._wanted = np.moveaxis(journey.at(np.array(wanted), centres), 0, 2)  # (2, G, 3)
        self._stride = journey.at(cadence.stride, centres)
        self._running = cadence.running > 0.5
        self._worth_starting = settings.at(STEP_THRESHOLD, journey.times) + np.zeros(len(centres))
        # The share of a stride for which each foot bears the weight, before the other lands.
        stances = settings.both(LEG_STANCE_TIME, journey.times)
        self._bears = 0.5 + (stances / stances.sum(0) - 0.5) * cadence.slack
        self._feet = [[0.0] * 3] * 2
        self._start = settings.start or -inf  # of the Start Frame, if a lead-in comes before it
        self._owed = 0.0  # of the phase offset
        self._steps: list[Step] = []

    def walk(self) -> list[Step]:
        first = float(np.ceil(self._phase[0]))
        self._land(0, first)
        self._land(1, first + float(self._bears[0, 0]))
        for number, flight in enumerate(self._flights):
            (self._jump if flight.both_feet else self._leap)(number, flight)
        self._walk_until(inf)
        return self._steps

    def _walk_until(self, limit: float) -> None:
        while (due := self._next_step()) and due[1] < limit:
            self._land(*due)

    def _next_step(self) -> tuple[int, float] | None:
        last = self._steps[-1]
        if last.phase + 0.5 + LATEST >= self._phase[-1]:
            return None
        side, sooner = 1 - last.side, min(max(self._owed, -CATCH_UP), CATCH_UP)
        phase = last.phase + self._bears.item(last.side, self._row_at(last.phase)) - sooner
        self._owed -= sooner
        if dist(self._wanted_at(side, phase), self._feet[side]) < NEAR_ENOUGH:
            now = self._row_at(phase)
            if (wait := self._wait(now)) is None:
                return None
            side = self._leading_side(now + wait, side)
            if wait:
                phase = float(self._phase[now + wait])
                owed = float(self._cadence.offset[now + wait])
                if self._journey.times[now + wait] < self._start:  # so it falls in with the clock
                    owed = phase - side * self._bears.item(0, now + wait)
                self._owed = (owed + 0.5) % 1 - 0.5
        return side, phase

    def _jump(self, number: int, flight: Flight) -> None:
        """From both feet to both feet."""
        self._walk_until(self._phase_at(flight.start - GATHERS))
        for side in (0, 1):
            step = self._last_of(side)
            step.flight, step.lift = number, flight.start
        for side in (0, 1):
            self._touch_down(side, flight.end + side * TOGETHER)

    def _leap(self, number: int, flight: Flight) -> None:
        """From one foot to the other, in its stride."""
        push = self._push(flight)
        planted = self._phase_at(flight.start - push)
        fitted = min(FITS_STEPS[0], FITS_STEPS[1] * self._rhythm_at(flight.start - push)[1])
        self._walk_until(planted - fitted)
        if planted - self._steps[-1].phase > fitted + 0.5:  # it sets off from standing
            self._walk_until(planted - 0.3)
            if due := self._next_step():
                self._land(due[0], planted, fixed=True)
        while (left := planted - self._steps[-1].phase) > 0.2:
            phase = self._steps[-1].phase + left / max(round(2 * left), 1)
            self._land(1 - self._steps[-1].side, phase, fixed=True)
        pusher = self._steps[-1]
        leader = self._last_of(1 - pusher.side)
        duty, rate = self._rhythm_at(flight.start - push)
        pusher.flight, pusher.lift = number, flight.start
        leader.flight, leader.lift = (
            number,
            flight.start - push + min((duty - 0.5) / rate, 0.3 * push),
        )
        self._touch_down(leader.side, flight.end)
        # The harder the landing, the sooner the other foot comes to help.
        step = min(0.5 / self._rhythm_at(flight.end)[1], 1.4) * float(
            np.interp(flight.impact, (1, 2), (0.9, 0.4))
        )
        if number + 1 < len(self._flights):
            step = min(step, (self._flights[number + 1].start - flight.end) / 2)
        self._land(pusher.side, self._phase_at(flight.end + step), fixed=True)

    def _touch_down(self, side: int, time: float) -> None:
        over = np.array(time + AHEAD_OF_LANDING)
        place, yaw = (
            self._journey.at(each[side], over)
            for each in (self._foot_targets.place, self._foot_targets.yaw)
        )
        sample = int(np.searchsorted(self._journey.times, over))
        foothold = self._finder.find(side, complex(place), float(yaw), sample, True, flown=True)
        self._feet[side] = [float(each) for each in (place.real, place.imag, yaw * TURN_RADIUS)]
        self._steps.append(
            Step(side, self._phase_at(time), float(yaw), foothold, sample, from_flight=True)
        )

    def _push(self, flight: Flight) -> float:
        duty, rate = self._rhythm_at(flight.start - 0.5)
        return min(duty / rate, LONGEST_PUSH)

    def _rhythm_at(self, time: float) -> tuple[float, float]:
        row = min(int(self._journey.times.searchsorted(time)), len(self._phase) - 1)
        return float(self._cadence.duty[row]), float(self._cadence.rate[row])

    def _phase_at(self, time: float) -> float:
        return float(np.interp(time, self._journey.times, self._cadence.phase))

    def _last_of(self, side: int) -> Step:
        return next(step for step in reversed(self._steps) if step.side == side)

    def _land(self, side: int, phase: float, fixed: bool = False) -> None:
        now = self._row_at(phase)
        x, y, turn = self._feet[side] = self._wanted_at(side, phase)
        sample = self._centres.item(now)
        foothold = self._finder.find(
            side, complex(x, y), turn / TURN_RADIUS, sample, self._running[now]
        )
        if foothold.bumps and not fixed and (moved := foothold.place - complex(x, y)):
            behind, ahead = (self._wanted_at(side, phase + each)[:2] for each in (-0.05, 0.05))
            stride = (complex(*ahead) - complex(*behind)) / 0.1
            later = (moved * stride.conjugate()).real / (abs(stride) ** 2 + SHORT_STRIDE**2)
            phase += min(max(later, SOONEST), LATEST - 0.01)
            self._feet[side] = self._wanted_at(side, phase)
        self._steps.append(Step(side, phase, turn / TURN_RADIUS, foothold, sample))

    def _row_at(self, phase: float) -> int:
        return min(bisect_left(self._phase, phase), len(self._phase) - 1)

    def _wanted_at(self, side: int, phase: float) -> list[float]:
        after = max(self._row_at(phase), 1)
        start = self._phase[after - 1]
        share = (phase - start) / (self._phase[after] - start)
        (x, y, turn), (to_x, to_y, to_turn) = self._wanted[side, after - 1 : after + 1].tolist()
        return [x + (to_x - x) * share, y + (to_y - y) * share, turn + (to_turn - turn) * share]

    def _wait(self, now: int) -> int | None:
        """How many samples a standing character waits before its first step lands."""
        longest, window, feet = round(LONGEST_WAIT / GRID), 512, np.array(self._feet)[:, None]
        for first in range(now, len(self._phase), window):
            ahead = slice(first, first + window + longest)
            off = np.linalg.norm(self._wanted[:, ahead] - feet, axis=2).max(0)
            if len(worth := np.flatnonzero((off > self._worth_starting[ahead])[:window])):
                soon = slice(worth[0], worth[0] + longest)
                due = off[soon] >= np.maximum(0.45 * self._stride[ahead][soon], 0.3)
                return (
                    first - now + int(worth[0]) + int(due.argmax() if due.any() else len(due) - 1)
                )
        return None

    def _leading_side(self, now: int, in_turn: int) -> int:
        """The foot on the side that the body moves or turns to, or else the one further behind."""
        off, heading = self._wanted[:, now] - self._feet, self._journey.heading[now]
        x, y, turn = off.mean(0)
        leftward = y * np.cos(heading) - x * np.sin(heading) + turn
        left_behind = np.linalg.norm(off[0]) - np.linalg.norm(off[1])
        return int(leftward + left_behind + (0.02 if in_turn == 0 else -0.02) < 0)
