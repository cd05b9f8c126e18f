"""Plans when and where each foot lands.

One rule serves walking, starting, stopping, turning on the spot and stairs: when the clock says
that a step is due, the foot takes it if it is not already where the journey wants it, and lands on
the nearest good foothold, as much sooner or later as that is nearer or further.
"""

from dataclasses import dataclass, field

import numpy as np

from .arrays import Bools, Floats, Ints
from .body import Body
from .clock import Clock, run_clock
from .footholds import Foothold, Scout
from .gait import Gait
from .ground import Ground
from .journey import Journey
from .lanes import Lanes, lay_lanes
from .settings import Settings
from .signals import GRID

NEAR_ENOUGH = 0.06  # a foot this near its place is left there
WORTH_STARTING = 0.13  # and a standing character waits until one is this far off
TURN_RADIUS = 0.4  # makes a turn of the foot comparable with a distance
LONGEST_WAIT = 1.9  # ticks, from a first step being worth taking to its landing
LONGEST_SWING = 1.7  # ticks
SHORTEST_STANCE = 0.1  # ticks
SOONEST, LATEST = -0.14, 0.25  # strides by which a foothold may move a landing
FOREVER = 1e7  # ticks


@dataclass(frozen=True)
class Footsteps:
    """Every contact in order of landing. The first two are left and right. World space."""

    side: Ints  # (steps,)
    land: Floats  # (steps,)
    lift: Floats  # (steps,)
    place: Floats  # (steps,) x + iy of the sole under the ankle
    height: Floats  # (steps,)
    slope: Floats  # (steps,) the ground's rise along X, plus i times that along Y
    yaw: Floats  # (steps,) unwrapped
    bumps: Floats  # (steps,) these two as in `Foothold`
    overhang: Floats  # (steps,)
    missed: Bools  # (steps,) there was no ground


@dataclass(frozen=True)
class Plan:
    journey: Journey
    ground: Ground
    clock: Clock
    lanes: Lanes
    steps: Footsteps
    # By step, once it has been looked at: whether its foot then swings over one bare plane.
    open_ground: dict[int, bool] = field(default_factory=dict)


def plan_footsteps(
    body: Body, gait: Gait, journey: Journey, ground: Ground, settings: Settings
) -> Plan:
    clock = run_clock(journey, ground.floor, body.hip_half_width, settings)
    lanes = lay_lanes(body, gait, journey, clock, settings)
    walker = _Walker(journey, clock, lanes, Scout(body.soles, ground))
    walker.walk()
    side, phase, yaw = np.array(walker.sides), np.array(walker.phases), np.array(walker.yaws)
    place, height, slope, bumps, overhang, missed = map(np.array, zip(*walker.holds, strict=True))

    land = np.interp(phase, clock.phase, journey.times)
    duty, step = journey.at(clock.duty, land), np.diff(phase, prepend=-np.inf)
    step[step >= 0.5 + LATEST] = 0.5  # the first after a rest
    lift = np.full(len(land), FOREVER)
    for own in (np.flatnonzero(side == each) for each in (0, 1)):
        this, following = own[:-1], own[1:]
        swing = 2 * step[following] * (1 - duty[this])
        due = np.interp(phase[following] - swing, clock.phase, journey.times)
        earliest = np.maximum(land[following] - LONGEST_SWING, land[this] + SHORTEST_STANCE)
        lift[this] = np.maximum(due, earliest)
    steps = Footsteps(side, land, lift, place, height, slope + 0j, yaw, bumps, overhang, missed)
    return Plan(journey, ground, clock, lanes, steps)


class _Walker:
    """Takes the steps one after another."""

    def __init__(self, journey: Journey, clock: Clock, lanes: Lanes, scout: Scout) -> None:
        self._heading, self._phase, self._scout = journey.heading, clock.phase, scout
        # A foot that lands now belongs where the journey will be half way through its stance.
        centres = np.interp(clock.phase + clock.duty / 2, clock.phase, journey.times)
        self._centres = np.searchsorted(journey.times, centres)
        wanted = [lanes.place.real, lanes.place.imag, lanes.yaw * TURN_RADIUS]
        self._wanted = np.moveaxis(journey.at(np.array(wanted), centres), 0, 2)  # (2, G, 3)
        self._stride = journey.at(clock.stride, centres)
        self._running = clock.running > 0.5
        self._feet = np.zeros((2, 3))
        self.sides: list[int] = []
        self.phases: list[float] = []
        self.yaws: list[float] = []
        self.holds: list[Foothold] = []

    def walk(self) -> None:
        first = float(np.ceil(self._phase[0]))
        self._land(0, first)
        self._land(1, first + 0.5)
        while (phase := self.phases[-1] + 0.5) + LATEST < self._phase[-1]:
            side = 1 - self.sides[-1]
            if np.linalg.norm(self._wanted_at(side, phase) - self._feet[side]) < NEAR_ENOUGH:
                now = int(self._phase.searchsorted(phase))
                if (wait := self._wait(now)) is None:
                    return
                side = self._leading_side(now + wait, side)
                phase = float(self._phase[now + wait]) if wait else phase
            self._land(side, phase)

    def _land(self, side: int, phase: float) -> None:
        now = min(int(self._phase.searchsorted(phase)), len(self._phase) - 1)
        x, y, turn = self._wanted_at(side, phase).tolist()
        hold = self._scout.find(
            side, complex(x, y), turn / TURN_RADIUS, self._centres[now], self._running[now]
        )
        if hold.bumps and (moved := hold.place - complex(x, y)):
            ahead = self._wanted_at(side, phase + 0.05) - self._wanted_at(side, phase - 0.05)
            stride = complex(*ahead[:2]) / 0.1
            later = (moved * stride.conjugate()).real / (abs(stride) ** 2 + WORTH_STARTING**2)
            phase += min(max(later, SOONEST), LATEST - 0.01)
        self._feet[side] = self._wanted_at(side, phase)
        self.sides.append(side)
        self.phases.append(phase)
        self.yaws.append(turn / TURN_RADIUS)
        self.holds.append(hold)

    def _wanted_at(self, side: int, phase: float) -> Floats:
        after = min(max(int(self._phase.searchsorted(phase)), 1), len(self._phase) - 1)
        start, end = self._phase[after - 1 : after + 1].tolist()
        earlier, later = self._wanted[side, after - 1 : after + 1]
        return earlier + (later - earlier) * ((phase - start) / (end - start))

    def _wait(self, now: int) -> int | None:
        """How many samples a standing character waits before its first step lands."""
        longest, window = round(LONGEST_WAIT / GRID), 512
        for first in range(now, len(self._phase), window):
            ahead = slice(first, first + window + longest)
            off = np.linalg.norm(self._wanted[:, ahead] - self._feet[:, None], axis=2).max(0)
            if len(worth := np.flatnonzero(off[:window] > WORTH_STARTING)):
                soon = slice(worth[0], worth[0] + longest)
                due = off[soon] >= np.maximum(0.45 * self._stride[ahead][soon], 0.3)
                return (
                    first - now + int(worth[0]) + int(due.argmax() if due.any() else len(due) - 1)
                )
        return None

    def _leading_side(self, now: int, in_turn: int) -> int:
        """The foot on the side that the body moves or turns to, or else the one further behind."""
        off, heading = self._wanted[:, now] - self._feet, self._heading[now]
        x, y, turn = off.mean(0)
        leftward = y * np.cos(heading) - x * np.sin(heading) + turn
        left_behind = np.linalg.norm(off[0]) - np.linalg.norm(off[1])
        return int(leftward + left_behind + (0.02 if in_turn == 0 else -0.02) < 0)
