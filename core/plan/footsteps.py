"""Plans when and where each foot lands, and when it leaves."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..body.measure import Body
from ..gait.calibration import Gait
from ..ground.floor import Ground
from ..ground.jump_finding import retime_for_flights
from ..journey.cues import Pin
from ..journey.trace import Journey
from ..maths.arrays import Bools, Floats, Ints
from ..maths.signals import GRID, lerp, smoothstep
from ..settings import Settings
from .cadence import Cadence, find_cadence
from .foot_targets import FootTargets, find_foot_targets
from .footholds import FootholdFinder
from .jump_arc import JumpArc, JumpFeet, find_jump_arc
from .pins import Pinning, pin_steps
from .stepping import LATEST, Step, StepPlanner

LONGEST_SWINGS, LONG_STRIDES = (1.7, 6), (1.1, 1.6)  # ticks, and the strides that have them
LONGEST_CONTACTS = 1.42, 1.04  # of travel over a foot, walking and running; then it must leave
SETS_OFF = 0.6  # and from one that it has stood on
FURTHEST_BEHIND = 0.88  # the most that the hips may go past a planted foot
SHORTEST_STANCE = 0.1  # ticks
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
    seen: Floats  # (steps,) the time at which the ground was read
    flight: Ints  # (steps,) the one that the foot flies in when it leaves, or -1
    pushes: Bools  # (steps,) it is the last to leave for that
    from_flight: Bools  # (steps,) it is the first to touch down from one

    def contacts(self, chosen: Bools) -> JumpFeet:
        return JumpFeet(
            self.side[chosen], self.place[chosen], self.height[chosen], self.yaw[chosen]
        )


@dataclass(frozen=True)
class Plan:
    """All that is decided about a shot before it is posed. Posing only reads it."""

    journey: Journey
    ground: Ground
    cadence: Cadence
    foot_targets: FootTargets
    steps: Footsteps
    jump_arc: JumpArc | None = None
    pinned: dict[Pin, int] = field(default_factory=dict)  # those that are obeyed, and their steps

    @cached_property
    def beats(self) -> tuple[Floats, Floats]:
        """The landings that make the rhythm, which those of a jump from both feet do not.

        Then the strides so far at each: whole for the left foot, and a half for the right.
        """
        steps = self.steps
        paired = steps.from_flight & (
            np.roll(steps.from_flight, 1) | np.roll(steps.from_flight, -1)
        )
        side = steps.side[~paired]
        return steps.land[~paired], np.append(0, np.cumsum(np.where(np.diff(side), 0.5, 1)))


def plan_footsteps(
    body: Body,
    gait: Gait,
    journey: Journey,
    ground: Ground,
    settings: Settings,
    pins: tuple[Pin, ...],
) -> Plan:
    """Take every step of the journey: find the cadence, the footholds, and the arcs of jumps."""
    walked = ground.floor
    if ground.flights:
        journey, floor, flights = retime_for_flights(journey, ground.floor, ground.flights)
        ground, rises = (
            replace(ground, floor=floor, flights=flights),
            np.diff(floor, prepend=floor[0]),
        )
        for flight in flights:
            rises[(journey.times > flight.start) & (journey.times < flight.end)] = 0
        walked = np.cumsum(rises)
    cadence = find_cadence(gait.curves, journey, walked, body.hip_half_width, settings)
    foot_targets = find_foot_targets(body, gait, journey, cadence, settings)
    finder = FootholdFinder(body.soles, ground, journey.times)
    taken, pinned = (
        StepPlanner(journey, cadence, foot_targets, finder, ground.flights, settings).walk(),
        {},
    )
    if pins:
        pinning = _obey(
            pins,
            taken,
            journey,
            cadence,
            FootholdFinder(body.soles, ground, journey.times),
        )
        x, y, turn = pinning.nudge
        journey = replace(
            journey, path=journey.path + (x, y, 0 * x), heading=journey.heading + turn
        )
        foot_targets, pinned = (
            replace(foot_targets, place=foot_targets.place + x + 1j * y),
            pinning.pinned,
        )
    steps = _time_steps(taken, journey, cadence, ground)
    jumps = [
        (
            flight,
            steps.contacts(steps.pushes & (steps.flight == number)),
            steps.contacts(steps.from_flight & (np.abs(steps.land - flight.end) < 0.1)),
        )
        for number, flight in enumerate(ground.flights)
    ]
    jump_arc = find_jump_arc(body, journey, jumps, settings) if jumps else None
    return Plan(journey, ground, cadence, foot_targets, steps, jump_arc, pinned)


def _obey(
    pins: tuple[Pin, ...],
    steps: list[Step],
    journey: Journey,
    cadence: Cadence,
    finder: FootholdFinder,
) -> Pinning:
    side, phase, yaw, place, fixed = map(
        np.array,
        zip(
            *(
                (s.side, s.phase, s.yaw, s.foothold.place, s.from_flight or s.flight >= 0)
                for s in steps
            ),
            strict=True,
        ),
    )
    land = np.interp(phase, cadence.phase, journey.times)
    step_time = 0.5 / journey.at(cadence.rate, land)
    pinning = pin_steps(pins, journey, side, land, place, yaw, step_time, fixed)
    exact = set(pinning.pinned.values())
    for row in np.flatnonzero(
        np.abs(pinning.shift) + np.abs(pinning.turn) + np.abs(pinning.land - land) > 1e-4
    ).tolist():
        step = steps[row]
        step.phase, step.yaw = (
            float(journey.at(cadence.phase, pinning.land[row])),
            step.yaw + pinning.turn[row],
        )
        finder.resume(
            *((each.side, each.foothold, each.yaw) for each in steps[max(row - 1, 0) : row])
        )
        free = row in exact or cadence.running[step.sample] > 0.5
        step.foothold = finder.find(
            step.side,
            step.foothold.place + pinning.shift[row],
            step.yaw,
            step.sample,
            free,
            step.from_flight,
        )
    return pinning


def _time_steps(taken: list[Step], journey: Journey, cadence: Cadence, ground: Ground) -> Footsteps:
    side, phase, yaw, footholds, sample, flight, forced, from_flight = zip(
        *(vars(s).values() for s in taken), strict=True
    )
    sides, phases = np.array(side), np.array(phase)
    place, height, slope, bumps, overhang, missed = map(np.array, zip(*footholds, strict=True))

    land = np.interp(phases, cadence.phase, journey.times)
    duty, step = journey.at(cadence.duty, land), np.diff(phases, prepend=-np.inf)
    step[step >= 0.5 + LATEST] = 0.5  # the first after a rest
    # A creeping foot waits on the ground. One in a long, slow stride would be left out of reach.
    striding = smoothstep(journey.at(cadence.stride + cadence.running, land), *LONG_STRIDES)
    lift, longest = np.full(len(land), FOREVER), lerp(*LONGEST_SWINGS, striding)
    seen = journey.times[np.minimum(sample, len(journey.times) - 1)]
    gone = np.cumsum(journey.speed + 1e-9) * GRID
    passed = journey.at(gone, land) + lerp(
        *LONGEST_CONTACTS, journey.at(cadence.running, land) ** 2
    )
    # A foot that has stood under the body is as far behind as the body has gone.
    waited = np.diff(phases, append=phases[-1]) >= 0.5 + LATEST
    waited |= np.append(waited[1:], False)
    passed = np.where(waited, np.minimum(passed, journey.at(gone, seen) + SETS_OFF), passed)
    # One that landed short, as it does while the body gathers speed, is left behind the sooner.
    x, y, heading, *velocity = journey.at(
        np.array([*journey.path[:2], journey.heading, *journey.velocity]), land
    )
    way = np.exp(1j * (heading + np.arctan2(*velocity[::-1])))
    ahead = ((place - x - 1j * y) / way).real
    passed = np.minimum(passed, journey.at(gone, land) + np.maximum(ahead, 0) + FURTHEST_BEHIND)
    left_behind = np.interp(passed, gone, journey.times, right=FOREVER)
    for own in (np.flatnonzero(sides == each) for each in (0, 1)):
        this, following = own[:-1], own[1:]
        swing = 2 * step[following] * (1 - duty[this])
        due = np.interp(phases[following] - swing, cadence.phase, journey.times)
        lift[this] = np.maximum(
            np.minimum(due, left_behind[this]), land[following] - longest[following]
        )
    flights = np.array(flight)
    lift = np.maximum(np.where(flights < 0, lift, forced), land + SHORTEST_STANCE)
    starts = np.array([*(each.start for each in ground.flights), np.nan])
    return Footsteps(
        sides,
        land,
        lift,
        place,
        height,
        slope + 0j,
        np.array(yaw),
        bumps,
        overhang,
        missed,
        seen,
        flights,
        starts[flights] == forced,
        np.array(from_flight),
    )
