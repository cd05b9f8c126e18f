"""The body through each jump: the wind-up, the ballistic flight, and the landing."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..body import leg_ik
from ..body.measure import Body
from ..body.sole import look_up
from ..ground.jump_finding import Flight
from ..journey.trace import Journey
from ..maths.arrays import Floats, Ints
from ..maths.signals import clamp, lerp, smooth, smoothstep
from ..settings import Settings
from ..settings.crouch_and_jump import ABSORB, ARM_THROW, WIND_UP

TAKE_OFF, TOUCH_DOWN = np.radians([-52, -36])  # the feet's pitches
TAKE_OFF_KNEE = np.radians(20)
LANDING_KNEE_BY_IMPACT = (0.6, 2.2), np.radians([30, 62])  # two speeds, and its bend at each
MIN_UPRIGHT_SQUARED = 0.4  # the square of the least height of a hip over its ankle at those moments
BEFORE, AFTER = 5, 7  # ticks before and after its flight that a jump can reach

# The hips go down by a least depth, in legs, and by more with the speed of launch or of impact.
WIND_UP_DEPTH, WIND_UP_GAIN, WIND_UP_POWER = 0.12, 0.25, 1.5
SINK_DEPTH, SINK_GAIN = 0.1, 0.14  # the gain is for the square of the impact
SHALLOWEST_SINK, DEEPEST_SINK = 0.02, 0.55  # legs, in a wind-up or a landing
LOWEST = 0.5  # legs: the nearest that the hips come to the floor
MIN_BRAKED_SPEED = 0.2  # a slower launch or impact is timed as if it were this fast
LONGEST_BRAKING = 1.2  # ticks of pushing off, or of absorbing a landing
SINKS_IN = 1.3  # ticks in which the hips go down for a wind-up on two feet
RISES_IN, RISES_IN_A_LEG = 1, 3  # ticks for the hips to rise after landing, and more a leg of depth
ONE_FOOT_WIND_UP = 0.45  # a one-footed jump's share of the wind-up's depth
ONE_FOOT_SHARE = 0.7  # a one-footed jump's share of the landing's depth, `SINKS_IN` and `RISES_IN`
FULL_BEND = 0.5  # with the hips sunk this far, the trunk leans as far as it will
# The shares of a flight in which the floor under the feet changes. The feet are up by half way to
# a higher floor, and clear of a ledge before they drop.
FLOOR_RISES, FLOOR_DROPS = (0, 0.42), (0.2, 0.7)

# The arms' forward angle: at the bottom, at take-off, in mid-air, on landing and at the bottom.
THROW = np.radians([-75, 105, 75, 35, 55])
# From one foot: the arm opposite the leading leg, and the other, at the same moments.
STRIDING_THROW = np.radians([[-15, 50, 55, 25, 25], [0, -35, -30, 0, 20]])
STRIDING_THROW_BY_SPEED = (0.6, 1), (1, 0.4)  # two speeds, and the share of that throw at each
ARMS_LEAD = 0.1  # ticks before the bottom of the wind-up at which the arms are furthest back
ARMS_TRAIL = 0.15  # ticks after take-off at which the arms reach their take-off angle
EASE = 0.35  # ticks either way over which `bend`, `throw` and `aloft` are smoothed


@dataclass(frozen=True)
class JumpArc:
    """What the jumps do to the body, on the journey's grid."""

    share: Floats  # how fully the hips are at `height`, and not at the walk's
    height: Floats  # of the hips
    floor: Floats  # the height that no foot goes below
    bend: Floats  # 0 upright, 1 doubled over the knees
    throw: Floats  # (2, G) added to the arms' forward angles
    aloft: Floats  # 1 in the air, smoothly


class JumpFeet(NamedTuple):
    """The feet that leave the ground last, or come down first."""

    side: Ints
    place: Floats
    height: Floats
    yaw: Floats


class _HipCurve(NamedTuple):
    """The hips' rise and fall in one jump."""

    flight: Flight
    take_off_height: float
    touch_down_height: float
    launch: float  # upward speed at take-off
    impact: float  # downward speed on landing
    push_time: float  # ticks from the bottom of the wind-up to take-off
    absorb_time: float  # ticks from touch-down to the bottom of the landing
    start: float  # the time at which the wind-up begins
    end: float  # the time by which the body has risen from the landing

    @property
    def wound_up(self) -> float:
        """The time of the bottom of the wind-up."""
        return self.flight.start - self.push_time

    @property
    def absorbed(self) -> float:
        """The time of the bottom of the landing."""
        return self.flight.end + self.absorb_time

    def height(self, times: Floats) -> Floats:
        """The hips' height: a parabola in the air, with even braking at each end."""
        flown = clamp(times - self.flight.start, 0, self.flight.duration)
        pushing = _braked(self.flight.start - times, self.launch, self.push_time)
        absorbing = _braked(times - self.flight.end, self.impact, self.absorb_time)
        return self.take_off_height + self.launch * flown - flown**2 / 2 - (pushing + absorbing)


def find_jump_arc(
    body: Body,
    journey: Journey,
    flights: list[tuple[Flight, JumpFeet, JumpFeet]],
    settings: Settings,
) -> JumpArc:
    """The hips' height, the trunk's bend and the arms' throw through all of a journey's jumps.

    Each flight comes with the feet that it leaves from, and the feet that it lands on.
    """
    share, height, floor, bend, aloft = np.zeros((5, len(journey.times)))
    arc = JumpArc(share, height, floor, bend, np.zeros((2, len(journey.times))), aloft)
    ends = [-np.inf, *(flight.end for flight, *_ in flights)]
    starts = [*(flight.start for flight, *_ in flights[1:]), np.inf]
    for (flight, leaving, landing), last_end, next_start in zip(
        flights, ends, starts, strict=False
    ):
        rows = slice(*np.searchsorted(journey.times, (flight.start - BEFORE, flight.end + AFTER)))
        top = _hip_height(body, journey, leaving, flight.start, TAKE_OFF, TAKE_OFF_KNEE)
        knee = float(np.interp(flight.impact, *LANDING_KNEE_BY_IMPACT))
        touch = _hip_height(body, journey, landing, flight.end, TOUCH_DOWN, knee)
        hips = _shape_hips(flight, top, touch, last_end, next_start, settings)
        _add_jump(arc, rows, journey.times[rows], hips, last_end)
        arc.throw[:, rows] += _throw_arms(journey, rows, hips, landing, settings)
    return replace(
        arc,
        bend=smooth(arc.bend, EASE),
        throw=smooth(arc.throw, EASE),
        aloft=smooth(arc.aloft, EASE),
    )


def _shape_hips(
    flight: Flight, top: float, touch: float, last_end: float, next_start: float, settings: Settings
) -> _HipCurve:
    """Fit a wind-up and a landing to a flight of the hips from the height `top` to `touch`.

    `last_end` and `next_start` are the times of the flights either side, which limit them.
    """
    launch = (touch - top) / flight.duration + flight.duration / 2
    impact, moment = flight.duration - launch, np.array(flight.start)
    wind_up_share, share = (1, 1) if flight.both_feet else (ONE_FOOT_WIND_UP, ONE_FOOT_SHARE)

    depth = wind_up_share * (WIND_UP_DEPTH + WIND_UP_GAIN * max(launch, 0) ** WIND_UP_POWER)
    depth *= float(settings.at(WIND_UP, moment))
    depth = max(min(depth, DEEPEST_SINK, top - flight.from_floor - LOWEST), SHALLOWEST_SINK)
    sink = share * (SINK_DEPTH + SINK_GAIN * impact**2) * float(settings.at(ABSORB, moment))
    sink = max(min(sink, DEEPEST_SINK, touch - flight.to_floor - LOWEST), SHALLOWEST_SINK)

    push_time = min(_braking_time(depth, launch), (flight.start - last_end) / 2)
    absorb_time = min(_braking_time(sink, impact), (next_start - flight.end) / 2)
    start = max(flight.start - push_time - SINKS_IN * share, last_end)
    end = flight.end + absorb_time + (RISES_IN + RISES_IN_A_LEG * sink) * share
    return _HipCurve(flight, top, touch, launch, impact, push_time, absorb_time, start, end)


def _add_jump(arc: JumpArc, rows: slice, times: Floats, hips: _HipCurve, last_end: float) -> None:
    """Write one jump, but for its arms, into these rows of the arc."""
    flight, height = hips.flight, hips.height(times)
    rising = smoothstep(times, hips.start, hips.wound_up)
    share = rising * (1 - smoothstep(times, hips.absorbed, hips.end))

    # A jump that follows another takes over from it on the ground.
    before, too_soon = arc.share[rows], times < last_end
    over = np.where(before > 0, rising / np.maximum(rising + before * (1 - rising), 1e-9), 1)
    arc.height[rows] = np.where(too_soon, arc.height[rows], lerp(arc.height[rows], height, over))
    arc.share[rows] = before + share * (1 - before)

    flown = clamp(times - flight.start, 0, flight.duration) / flight.duration
    changes = FLOOR_RISES if flight.to_floor > flight.from_floor else FLOOR_DROPS
    floor = lerp(flight.from_floor, flight.to_floor, smoothstep(flown, *changes))
    arc.floor[rows] = np.where(too_soon, arc.floor[rows], floor)

    sunk = np.where(times > flight.end, hips.touch_down_height - height, 0)
    sunk = np.where(times < flight.start, hips.take_off_height - height, sunk)
    arc.bend[rows] = np.maximum(arc.bend[rows], share * np.maximum(sunk, 0) / FULL_BEND)
    arc.aloft[rows] += (times > flight.start) & (times < flight.end)


def _throw_arms(
    journey: Journey, rows: slice, hips: _HipCurve, landing: JumpFeet, settings: Settings
) -> Floats:
    """(2, rows) the forward angle that one jump adds to each arm."""
    flight = hips.flight
    if flight.both_feet:
        launch, impact = min(hips.launch, 1), min(hips.impact, 1)
        throw = THROW * (launch, launch, impact, 1, impact)
    else:
        speed = np.interp(flight.start, journey.times, journey.speed)
        throw = STRIDING_THROW[:: 1 if landing.side[0] else -1]
        throw = throw * np.interp(speed, *STRIDING_THROW_BY_SPEED)
    throw = np.broadcast_to(throw, (2, 5)) * float(settings.at(ARM_THROW, np.array(flight.start)))
    moments = (
        hips.start,
        hips.wound_up - ARMS_LEAD,
        flight.start + ARMS_TRAIL,
        flight.start + flight.duration / 2,
        flight.end,
        hips.absorbed,
        hips.end,
    )
    return np.array([np.interp(journey.times[rows], moments, (0, *arm, 0)) for arm in throw])


def _braking_time(depth: float, speed: float) -> float:
    """The ticks in which the hips stop from this speed: at an even rate, twice depth over speed."""
    return min(2 * depth / max(speed, MIN_BRAKED_SPEED), LONGEST_BRAKING)


def _braked(since: Floats, speed: float, lasts: float) -> Floats:
    """How far something goes as it is brought evenly from this speed to a stop."""
    since = clamp(since, 0, lasts)
    return speed * since * (1 - since / (2 * lasts))


def _hip_height(
    body: Body, journey: Journey, feet: JumpFeet, time: float, pitch: float, knee: float
) -> float:
    """The hips' height as these feet, up on their toes, just touch the ground."""
    x, y, heading = journey.at(np.array([*journey.path[:2], journey.heading]), np.array(time))
    pitches = np.full(len(feet.side), pitch / body.soles.leverage)
    ahead, up = (
        look_up(table, feet.side, pitches) for table in (body.soles.ahead, body.soles.height)
    )
    hips = x + 1j * y + 1j * body.hips[feet.side, 1] * np.exp(1j * heading)
    off = np.abs(feet.place + ahead * np.exp(1j * feet.yaw) - hips)
    upright = np.sqrt(
        np.maximum(leg_ik.leg_span(body, knee)[feet.side, 0] ** 2 - off**2, MIN_UPRIGHT_SQUARED)
    )
    return float(np.min(feet.height + up + upright))
