"""Takes the steps one after another.

One rule serves walking, starting, stopping, turning on the spot and stairs: when the cadence says
that a step is due, the foot takes it if it is not already where the journey wants it, and lands on
the nearest good foothold, as much sooner or later as that is nearer or further.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import dist, inf, nan

import numpy as np

from ..ground.jump_finding import Flight
from ..journey.trace import Journey
from ..maths.arrays import SIDES, Floats
from ..maths.signals import GRID, lerp
from ..settings import Settings
from ..settings.movement import STEP_THRESHOLD
from ..settings.steps import LEG_STANCE_TIME
from .cadence import Cadence
from .dodges import Dodge, find_dodges
from .foot_targets import FootTargets
from .footholds import Foothold, FootholdFinder
from .jump_arc import AFTER, BEFORE

NEAR_ENOUGH = 0.06  # a foot this near its place is left there
SHORT_STRIDE = 0.13  # legs: in a shorter stride, a foothold hardly changes the time of a landing
FURTHEST_LANDING = 0.5  # legs from under the hips, in a run or to the side
TURN_RADIUS = 0.4  # legs: makes a turn of the foot comparable with a distance
LONGEST_WAIT = 1.9  # ticks, from a first step being worth taking to its landing
WAIT_SCAN = 512  # samples that are searched at once for the end of a rest
# A first step is due when a foot is this share of a stride, and this many legs, out of place.
FIRST_STEP_SHARE, MIN_FIRST_STEP = 0.45, 0.3
IN_TURN_BIAS = 0.02  # legs in favour of the foot whose turn it is to take a first step
SOONEST, LATEST = -0.14, 0.25  # strides by which a foothold may move a landing
LATEST_MARGIN = 0.01  # strides short of `LATEST`, so that a late step is never taken for a rest
STRIDE_PROBE = 0.05  # strides either way over which a foot target's travel is read
CATCH_UP = 0.07  # strides of a phase offset that each step takes up, after a start
BEFORE_DODGE = 0.3  # ticks before a dodge by when both feet are down
GATHERS = 0.9  # ticks before a jump from both feet, by when both are down
LONGEST_PUSH = 1.25  # ticks on the take-off foot of a jump from one foot
PUSH_READ_BEFORE = 0.5  # ticks before take-off at which the cadence sets the length of the push
# A foot pushes off from its target of so many ticks, plus this share of the push, before take-off.
TAKE_OFF_LEAD, TAKE_OFF_LEAD_SHARE = 0.1, 0.45
FITTED_STRIDES, FITTED_TICKS = 1.9, 3.8  # the longest approach whose steps are fitted to a take-off
MIN_FITTED_STEP = 0.2  # strides
STANDING_APPROACH = 0.3  # from standing, the least strides from a step to that of the take-off
MAX_LEADER_STAY = 0.3  # the share of the push for which the leading foot may stay down
LONGEST_RECOVERY = 1.4  # ticks: the longest that the step after a one-footed landing is taken to be
RECOVERY_BY_IMPACT = (1, 2), (0.9, 0.4)  # two landing speeds, and that step's time as a share
TOGETHER = 0.04  # ticks between two feet that land from a jump
AHEAD_OF_LANDING = 0.3  # ticks: the feet come down where the body will then be


@dataclass
class Step:
    """One footstep as it is first planned, before it has times."""

    side: int
    phase: float  # of the cadence, as the foot lands
    yaw: float
    foothold: Foothold
    sample: int  # of the grid, at which the ground was read
    flight: int = -1  # the number of the flight that the foot leaves for, or -1
    lift: float = nan  # the time at which the foot leaves, if a flight or a dodge decides that
    from_flight: bool = False  # the foot is the first to touch down from a flight
    idle: bool = False  # it only moves the foot of a body that is waiting


def _within_reach(journey: Journey, cadence: Cadence, straddle: Floats, places: Floats) -> Floats:
    """(2, G) the places of feet that land at each sample, drawn in to where they can reach."""
    hips = journey.path[0] + 1j * (
        journey.path[1] + SIDES * straddle * np.exp(1j * journey.heading)
    )
    offset = (places - hips) * np.exp(-1j * journey.heading)
    distance = np.abs(offset) + 1e-9
    limited = np.maximum(cadence.running, (offset.imag / distance) ** 2)
    beyond = np.maximum(distance - FURTHEST_LANDING, 0) * limited
    return lerp(places, hips, beyond / distance)


class StepPlanner:
    """Decides which foot steps next, at what phase and on to which foothold."""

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
        self._finder, self._flights = finder, flights
        self._phase = cadence.phase.data  # a memoryview, since it is read one value at a time
        # A foot that lands now belongs where the journey will be half way through its stance.
        centres = np.interp(cadence.phase + cadence.duty / 2, cadence.phase, journey.times)
        for flight in flights:
            before = journey.times < flight.start
            push = 0 if flight.both_feet else self._push_time(flight)
            latest = flight.start - TAKE_OFF_LEAD - TAKE_OFF_LEAD_SHARE * push
            centres[before] = np.minimum(centres[before], latest)
        self._centres = np.searchsorted(journey.times, centres)
        place = _within_reach(
            journey, cadence, foot_targets.straddle, journey.at(foot_targets.place, centres)
        )
        turn = journey.at(foot_targets.yaw, centres) * TURN_RADIUS
        self._targets = np.stack([place.real, place.imag, turn], -1)  # (2, G, 3)
        self.dodges: list[Dodge] = []
        for dodge in filter(self._has_room, find_dodges(journey, cadence.grade)):
            self.dodges.append(dodge)
            self._hold_targets(dodge)
        self._dodges = self.dodges.copy()  # those that are still to be taken
        self._stride = journey.at(cadence.stride, centres)
        self._running = cadence.running > 0.5
        self._step_threshold = settings.at(STEP_THRESHOLD, journey.times) + np.zeros(len(centres))
        # The share of a stride for which each foot bears the weight, before the other lands.
        stances = settings.both(LEG_STANCE_TIME, journey.times)
        self._step_shares = 0.5 + (stances / stances.sum(0) - 0.5) * cadence.slack
        self._feet = [[0.0] * 3] * 2  # each foot's target when it last landed
        self._start = settings.start or -inf  # of the Start Frame, if a lead-in comes before it
        self._owed = 0.0  # strides of the phase offset that are still to be taken up
        self._steps: list[Step] = []

    def walk(self) -> list[Step]:
        """Take every step of the journey, and return them in order of landing."""
        first = float(np.ceil(self._phase[0]))
        self._land(0, first)
        self._land(1, first + float(self._step_shares[0, 0]))
        for number, flight in enumerate(self._flights):
            (self._jump_from_both_feet if flight.both_feet else self._jump_from_one_foot)(
                number, flight
            )
        self._walk_until(inf)
        return self._steps

    def _walk_until(self, limit: float) -> None:
        """Take the steps that land before this phase."""
        while self._dodges and self._phase_at(self._dodges[0].lands[0]) < limit:
            self._dodge(self._dodges.pop(0))
        self._step_until(limit)

    def _step_until(self, limit: float) -> None:
        while (due := self._next_step()) and due[1] < limit:
            self._land(*due)

    def _dodge(self, dodge: Dodge) -> None:
        """Take the steps up to a dodge, and its own two."""
        self._step_until(self._phase_at(dodge.lifts[0] - BEFORE_DODGE))
        for side, lift, land in zip(
            (dodge.side, 1 - dodge.side), dodge.lifts, dodge.lands, strict=True
        ):
            self._last_of(side).lift = lift
            self._land(side, self._phase_at(land), fixed=True)

    def _has_room(self, dodge: Dodge) -> bool:
        """Whether a dodge is clear of the dodge before it, every jump and the plan's ends."""
        (start, _), (_, end), times = dodge.lifts, dodge.lands, self._journey.times
        taken = [(each.start - BEFORE, each.end + AFTER) for each in self._flights]
        taken += [(-inf, each.lands[1] + BEFORE_DODGE) for each in self.dodges[-1:]]
        within = self._phase[0] + 2 < self._phase_at(start) and end + AFTER < times[-1]
        return within and not any(first < end and start < last for first, last in taken)

    def _hold_targets(self, dodge: Dodge) -> None:
        """Keep the targets as they are before a dodge until it lands, and then as they end."""
        lands, closes = self._journey.times.searchsorted(dodge.lands) + (-2, 1)
        first, last = int(self._centres.searchsorted(dodge.rows.start)), dodge.rows.stop
        self._targets[:, first:lands] = self._targets[:, first - 1, None]
        place, yaw = self._foot_targets.place[:, last], self._foot_targets.yaw[:, last]
        settled = np.column_stack([place.real, place.imag, yaw * TURN_RADIUS])
        self._targets[:, lands : max(last, closes)] = settled[:, None]

    def _next_step(self) -> tuple[int, float] | None:
        """The side and the phase of the next landing, or None if there are no more."""
        last = self._steps[-1]
        if last.phase + 0.5 + LATEST >= self._phase[-1]:
            return None
        side, sooner = 1 - last.side, min(max(self._owed, -CATCH_UP), CATCH_UP)
        phase = last.phase + self._step_shares.item(last.side, self._row_at(last.phase)) - sooner
        self._owed -= sooner
        if dist(self._target_at(side, phase), self._feet[side]) < NEAR_ENOUGH:
            now = self._row_at(phase)
            if (wait := self._wait(now)) is None:
                return None
            side = self._leading_side(now + wait, side)
            if wait:
                phase = float(self._phase[now + wait])
                owed = float(self._cadence.offset[now + wait])
                # A start in the lead-in falls in with the cadence's own phase.
                if self._journey.times[now + wait] < self._start:
                    owed = phase - side * self._step_shares.item(0, now + wait)
                self._owed = (owed + 0.5) % 1 - 0.5
        return side, phase

    def _jump_from_both_feet(self, number: int, flight: Flight) -> None:
        """Take the steps up to a jump from both feet, and land on both."""
        self._walk_until(self._phase_at(flight.start - GATHERS))
        for side in (0, 1):
            step = self._last_of(side)
            step.flight, step.lift = number, flight.start
        for side in (0, 1):
            self._touch_down(side, flight.end + side * TOGETHER)

    def _jump_from_one_foot(self, number: int, flight: Flight) -> None:
        """Fit the steps to a jump from one foot in its stride, and land on the other."""
        push = self._push_time(flight)
        planted = self._phase_at(flight.start - push)
        fitted = min(FITTED_STRIDES, FITTED_TICKS * self._duty_and_rate_at(flight.start - push)[1])
        self._walk_until(planted - fitted)
        if planted - self._steps[-1].phase > fitted + 0.5:  # it sets off from standing
            self._walk_until(planted - STANDING_APPROACH)
            if due := self._next_step():
                self._land(due[0], planted, fixed=True)
        while (left := planted - self._steps[-1].phase) > MIN_FITTED_STEP:
            phase = self._steps[-1].phase + left / max(round(2 * left), 1)
            self._land(1 - self._steps[-1].side, phase, fixed=True)
        pusher = self._steps[-1]
        leader = self._last_of(1 - pusher.side)
        duty, rate = self._duty_and_rate_at(flight.start - push)
        pusher.flight, pusher.lift = number, flight.start
        leader.flight = number
        leader.lift = flight.start - push + min((duty - 0.5) / rate, MAX_LEADER_STAY * push)
        self._touch_down(leader.side, flight.end)
        # The harder the landing, the sooner the other foot comes to help.
        step = min(0.5 / self._duty_and_rate_at(flight.end)[1], LONGEST_RECOVERY)
        step *= float(np.interp(flight.impact, *RECOVERY_BY_IMPACT))
        if number + 1 < len(self._flights):
            step = min(step, (self._flights[number + 1].start - flight.end) / 2)
        self._land(pusher.side, self._phase_at(flight.end + step), fixed=True)

    def _touch_down(self, side: int, time: float) -> None:
        """Add the step on which a foot comes down from a flight."""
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

    def _push_time(self, flight: Flight) -> float:
        """The ticks that the take-off foot is down before a jump from one foot."""
        duty, rate = self._duty_and_rate_at(flight.start - PUSH_READ_BEFORE)
        return min(duty / rate, LONGEST_PUSH)

    def _duty_and_rate_at(self, time: float) -> tuple[float, float]:
        """The cadence's duty factor and its strides a tick at this time."""
        row = min(int(self._journey.times.searchsorted(time)), len(self._phase) - 1)
        return float(self._cadence.duty[row]), float(self._cadence.rate[row])

    def _phase_at(self, time: float) -> float:
        return float(np.interp(time, self._journey.times, self._cadence.phase))

    def _last_of(self, side: int) -> Step:
        return next(step for step in reversed(self._steps) if step.side == side)

    def _land(self, side: int, phase: float, fixed: bool = False) -> None:
        """Add a step that is due at this phase. Unless `fixed`, its foothold may move that."""
        now = self._row_at(phase)
        x, y, turn = self._feet[side] = self._target_at(side, phase)
        sample = self._centres.item(now)
        foothold = self._finder.find(
            side, complex(x, y), turn / TURN_RADIUS, sample, self._running[now]
        )
        if foothold.bumps and not fixed and (moved := foothold.place - complex(x, y)):
            behind, ahead = (
                self._target_at(side, phase + each)[:2] for each in (-STRIDE_PROBE, STRIDE_PROBE)
            )
            stride = (complex(*ahead) - complex(*behind)) / (2 * STRIDE_PROBE)
            later = (moved * stride.conjugate()).real / (abs(stride) ** 2 + SHORT_STRIDE**2)
            phase += min(max(later, SOONEST), LATEST - LATEST_MARGIN)
            self._feet[side] = self._target_at(side, phase)
        self._steps.append(Step(side, phase, turn / TURN_RADIUS, foothold, sample))

    def _row_at(self, phase: float) -> int:
        return min(bisect_left(self._phase, phase), len(self._phase) - 1)

    def _target_at(self, side: int, phase: float) -> list[float]:
        """The x, y and scaled yaw of the target of a foot that lands at this phase."""
        after = max(self._row_at(phase), 1)
        start = self._phase[after - 1]
        share = (phase - start) / (self._phase[after] - start)
        (x, y, turn), (to_x, to_y, to_turn) = self._targets[side, after - 1 : after + 1].tolist()
        return [x + (to_x - x) * share, y + (to_y - y) * share, turn + (to_turn - turn) * share]

    def _wait(self, now: int) -> int | None:
        """How many samples a standing character waits for its first landing. None is for ever."""
        longest, feet = round(LONGEST_WAIT / GRID), np.array(self._feet)[:, None]
        for first in range(now, len(self._phase), WAIT_SCAN):
            ahead = slice(first, first + WAIT_SCAN + longest)
            off = np.linalg.norm(self._targets[:, ahead] - feet, axis=2).max(0)
            if len(worth := np.flatnonzero((off > self._step_threshold[ahead])[:WAIT_SCAN])):
                soon = slice(worth[0], worth[0] + longest)
                due = off[soon] >= np.maximum(
                    FIRST_STEP_SHARE * self._stride[ahead][soon], MIN_FIRST_STEP
                )
                return (
                    first - now + int(worth[0]) + int(due.argmax() if due.any() else len(due) - 1)
                )
        return None

    def _leading_side(self, now: int, in_turn: int) -> int:
        """The foot that starts: on the side that the body moves or turns to, or the one behind."""
        off, heading = self._targets[:, now] - self._feet, self._journey.heading[now]
        x, y, turn = off.mean(0)
        leftward = y * np.cos(heading) - x * np.sin(heading) + turn
        left_behind = np.linalg.norm(off[0]) - np.linalg.norm(off[1])
        return int(leftward + left_behind + (IN_TURN_BIAS if in_turn == 0 else -IN_TURN_BIAS) < 0)
