"""Plans when and where each foot lands, and when it leaves."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from ..body.measure import Body
from ..gait.calibration import Gait
from ..ground.floor import Ground
from ..ground.jump_finding import retime_for_flights
from ..journey.cues import Pin
from ..journey.trace import Journey
from ..maths.arrays import SIDES, Bools, Floats, Ints
from ..maths.signals import GRID, clamp, lerp, smoothstep
from ..settings import Settings
from .cadence import Cadence, find_cadence
from .dodges import Dodge
from .foot_moves import add_foot_moves
from .foot_targets import FootTargets, find_foot_targets
from .footholds import FootholdFinder
from .jump_arc import JumpArc, JumpFeet, find_jump_arc
from .pins import Pinning, pin_steps
from .stepping import LATEST, Step, StepPlanner

LONGEST_SWINGS = 1.7, 6  # ticks in the air, in a short stride and in a long one
LONG_STRIDES = 1.1, 1.6  # legs: strides over which a short one becomes a long one
LONGEST_CONTACTS = 1.42, 1.04  # the most travel, in legs, over a planted foot: walking, running
SETS_OFF = 0.6  # the most travel, in legs, before a foot that has been standing must lift
FURTHEST_BEHIND = 0.88  # the most that the hips may go past a planted foot
FURTHEST_PUSH = 0.7  # the same for a runner, or to the side
EARLIER = np.linspace(1.5, 0, 13)  # ticks before a foot is due to lift, at which that is checked
SHORTEST_PUSH = 0.3  # ticks, however far off a foot lands
SHORTEST_STANCE = 0.1  # ticks
FOREVER = 1e7  # ticks: the lift time of a foot that never lifts
LANDS_WITHIN = 0.1  # ticks from the end of a flight in which a touch-down belongs to it
PIN_TOLERANCE = 1e-4  # a step that the pins change by less keeps its foothold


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
    bumps: Floats  # (steps,) how far from the slope's plane the sole follows the ground
    edge: Floats  # (steps,) how far ahead of `place` the ground ends under the sole, or infinity
    missed: Bools  # (steps,) there was no ground
    seen: Floats  # (steps,) the time at which the ground was read
    flight: Ints  # (steps,) the number of the flight that the foot leaves for, or -1
    pushes: Bools  # (steps,) the foot is the last to leave for a flight
    from_flight: Bools  # (steps,) the foot is the first to touch down from a flight
    idle: Bools  # (steps,) it only moves the foot of a body that is waiting

    def contacts(self, chosen: Bools) -> JumpFeet:
        """The places of the `chosen` steps, as a jump's arc needs them."""
        return JumpFeet(
            self.side[chosen], self.place[chosen], self.height[chosen], self.yaw[chosen]
        )


@dataclass(frozen=True, eq=False)
class Plan:
    """All that is decided about a shot before it is posed. Posing only reads it."""

    journey: Journey
    ground: Ground
    cadence: Cadence
    foot_targets: FootTargets
    steps: Footsteps
    jump_arc: JumpArc | None = None
    # the pins that are obeyed, and their steps
    pinned: dict[Pin, int] = field(default_factory=dict)
    dodges: tuple[Dodge, ...] = ()

    @cached_property
    def beats(self) -> tuple[Floats, Floats]:
        """The times of the landings that set the gait phase, and the strides so far at each.

        Landings on both feet from a jump are left out, and so are idle steps. The count of strides
        is whole for the left foot, and a half for the right.
        """
        steps = self.steps
        paired = steps.from_flight & (
            np.roll(steps.from_flight, 1) | np.roll(steps.from_flight, -1)
        )
        beat = ~paired & ~steps.idle
        side = steps.side[beat]
        return steps.land[beat], np.append(0, np.cumsum(np.where(np.diff(side), 0.5, 1)))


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
        ground = replace(ground, floor=floor, flights=flights)
        walked = _floor_without_flights(journey, ground)
    cadence = find_cadence(gait.curves, journey, walked, body.hip_half_width, settings)
    foot_targets = find_foot_targets(body, gait, journey, cadence, settings)
    finder = FootholdFinder(body.soles, ground, journey.times)
    planner = StepPlanner(journey, cadence, foot_targets, finder, ground.flights, settings)
    taken, pinned = planner.walk(), {}
    if pins:
        finder = FootholdFinder(body.soles, ground, journey.times)
        pinning = _move_to_pins(pins, taken, journey, cadence, finder)
        x, y, turn = pinning.nudge
        journey = replace(
            journey, path=journey.path + (x, y, 0 * x), heading=journey.heading + turn
        )
        foot_targets = replace(foot_targets, place=foot_targets.place + x + 1j * y)
        pinned = pinning.pinned
    taken = add_foot_moves(taken, set(pinned.values()), journey, cadence, finder, settings)
    steps = _time_steps(taken, journey, cadence, ground, foot_targets.straddle)
    rows = np.flatnonzero(~steps.idle)
    pinned = {pin: int(rows[row]) for pin, row in pinned.items()}
    jumps = [
        (
            flight,
            steps.contacts(steps.pushes & (steps.flight == number)),
            steps.contacts(steps.from_flight & (np.abs(steps.land - flight.end) < LANDS_WITHIN)),
        )
        for number, flight in enumerate(ground.flights)
    ]
    jump_arc = find_jump_arc(body, journey, jumps, settings) if jumps else None
    return Plan(
        journey, ground, cadence, foot_targets, steps, jump_arc, pinned, tuple(planner.dodges)
    )


def _floor_without_flights(journey: Journey, ground: Ground) -> Floats:
    """(G,) how far the floor has risen in steps, leaving out what is risen or dropped in jumps."""
    rises = np.diff(ground.floor, prepend=ground.floor[0])
    for flight in ground.flights:
        rises[(journey.times > flight.start) & (journey.times < flight.end)] = 0
    return np.cumsum(rises)


def _move_to_pins(
    pins: tuple[Pin, ...],
    steps: list[Step],
    journey: Journey,
    cadence: Cadence,
    finder: FootholdFinder,
) -> Pinning:
    """Change `steps` in place to meet the pins, with a new foothold for each that moves."""
    side, phase, yaw, place = _gather(steps, "side", "phase", "yaw", "foothold.place")
    fixed = np.array([step.from_flight or step.flight >= 0 for step in steps])
    land = np.interp(phase, cadence.phase, journey.times)
    step_time = 0.5 / journey.at(cadence.rate, land)
    pinning = pin_steps(pins, journey, side, land, place, yaw, step_time, fixed)
    exact = set(pinning.pinned.values())
    change = np.abs(pinning.shift) + np.abs(pinning.turn) + np.abs(pinning.land - land)
    for row in np.flatnonzero(change > PIN_TOLERANCE).tolist():
        step = steps[row]
        step.phase = float(journey.at(cadence.phase, pinning.land[row]))
        step.yaw = step.yaw + pinning.turn[row]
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


def _gather(records: Sequence[object], *names: str) -> list[Floats]:
    """An array of each named field of the records."""
    return [np.array(list(map(attrgetter(name), records))) for name in names]


def _time_steps(
    taken: list[Step], journey: Journey, cadence: Cadence, ground: Ground, straddle: Floats
) -> Footsteps:
    """The steps as arrays, with the times at which each foot lands and lifts."""
    side, phase, yaw, sample = _gather(taken, "side", "phase", "yaw", "sample")
    flight, flight_lift, from_flight, idle = _gather(taken, "flight", "lift", "from_flight", "idle")
    footholds = [step.foothold for step in taken]
    place, height, slope = _gather(footholds, "place", "height", "slope")
    bumps, edge, missed = _gather(footholds, "bumps", "edge", "missed")

    land = np.interp(phase, cadence.phase, journey.times)
    seen = journey.times[np.minimum(sample, len(journey.times) - 1)]
    left_behind = _left_behind_times(journey, cadence, phase, land, seen, place)
    lift = _lift_times(journey, cadence, side, phase, land, left_behind)
    outward = 1j * np.exp(1j * yaw) * SIDES[side, 0] * journey.at(straddle, land)
    lift = _lift_within_reach(journey, cadence, land, lift, place - outward)
    lift = np.maximum(np.where(np.isnan(flight_lift), lift, flight_lift), land + SHORTEST_STANCE)
    take_offs = np.array([*(each.start for each in ground.flights), np.nan])
    return Footsteps(
        side=side,
        land=land,
        lift=lift,
        place=place,
        height=height,
        slope=slope + 0j,
        yaw=yaw,
        bumps=bumps,
        edge=edge,
        missed=missed,
        seen=seen,
        flight=flight,
        pushes=take_offs[flight] == flight_lift,
        from_flight=from_flight,
        idle=idle,
    )


def _left_behind_times(
    journey: Journey, cadence: Cadence, phase: Floats, land: Floats, seen: Floats, place: Floats
) -> Floats:
    """(steps,) when the body has gone so far past each foot that the foot must lift."""
    travelled = np.cumsum(journey.speed + 1e-9) * GRID
    at_landing = journey.at(travelled, land)
    limit = at_landing + lerp(*LONGEST_CONTACTS, journey.at(cadence.running, land) ** 2)
    # A foot that has stood under the body is as far behind as the body has gone.
    waited = np.diff(phase, append=phase[-1]) >= 0.5 + LATEST
    waited |= np.append(waited[1:], False)
    limit = np.where(waited, np.minimum(limit, journey.at(travelled, seen) + SETS_OFF), limit)
    # A foot that landed short, as it does while the body gathers speed, is left behind the sooner.
    x, y, heading, forward, leftward = journey.at(
        np.array([*journey.path[:2], journey.heading, *journey.velocity]), land
    )
    direction = np.exp(1j * (heading + np.arctan2(leftward, forward)))
    ahead = ((place - x - 1j * y) / direction).real
    limit = np.minimum(limit, at_landing + np.maximum(ahead, 0) + FURTHEST_BEHIND)
    return np.interp(limit, travelled, journey.times, right=FOREVER)


def _lift_within_reach(
    journey: Journey, cadence: Cadence, land: Floats, lift: Floats, place: Floats
) -> Floats:
    """(steps,) the times of `lift`, made earlier where a push would go beyond the leg's reach."""
    times = lift[:, None] - EARLIER
    x, y, heading, running = (
        journey.at(each, times) for each in (*journey.path[:2], journey.heading, cadence.running)
    )
    offset = (place[:, None] - x - 1j * y) * np.exp(-1j * heading)
    # A walker rolls off a foot that is behind, and so reaches further that way.
    beyond = np.hypot(offset.imag, offset.real * running) - FURTHEST_PUSH
    # The ticks spent out of reach, with the moment of crossing found between the checks.
    rise = np.maximum(np.diff(beyond), 1e-9)
    out = np.minimum.accumulate(clamp(beyond[:, :0:-1] / rise[:, ::-1], 0, 1), 1).sum(1)
    earliest = np.minimum(land + SHORTEST_PUSH, lift)
    return np.where(lift < FOREVER, np.maximum(lift - out * EARLIER[-2], earliest), lift)


def _lift_times(
    journey: Journey, cadence: Cadence, side: Ints, phase: Floats, land: Floats, left_behind: Floats
) -> Floats:
    """(steps,) when each foot lifts: a swing before its next landing, or when it is left behind."""
    duty, step = journey.at(cadence.duty, land), np.diff(phase, prepend=-np.inf)
    step[step >= 0.5 + LATEST] = 0.5  # the first step after a rest
    # A creeping foot waits on the ground. One in a long, slow stride would be left out of reach.
    striding = smoothstep(journey.at(cadence.stride + cadence.running, land), *LONG_STRIDES)
    lift, longest = np.full(len(land), FOREVER), lerp(*LONGEST_SWINGS, striding)
    for own in (np.flatnonzero(side == each) for each in (0, 1)):
        this, following = own[:-1], own[1:]
        swing = 2 * step[following] * (1 - duty[this])
        due = np.interp(phase[following] - swing, cadence.phase, journey.times)
        lift[this] = np.maximum(
            np.minimum(due, left_behind[this]), land[following] - longest[following]
        )
    return lift
