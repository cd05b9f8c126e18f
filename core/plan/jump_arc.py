"""The body through each jump: the wind-up, the ballistic flight, and the landing."""

from dataclasses import dataclass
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

TAKE_OFF, TOUCH_DOWN = np.radians([-52, -20])  # the feet's pitches
KNEE = np.radians(30)  # at both of those moments
SINKS_IN = 1.3  # ticks, on two feet
DEEPEST_SINK, LOWEST = 0.55, 0.5  # and how near the floor the hips may come
FULL_BEND = 0.5  # sunk this far, the trunk leans as far as it will
# The arms' forward angle: at the bottom, at take-off, in mid-air, on landing and at the bottom.
THROW = np.radians([-75, 105, 75, 35, 55])
# From one foot: the arm opposite the leading leg, and the other, at the same moments.
STRIDING_THROW = np.radians([[-15, 50, 55, 25, 25], [0, -35, -30, 0, 20]])
ARM_EASE = 0.35  # ticks either way


@dataclass(frozen=True)
class JumpArc:
    """On the journey's grid."""

    share: Floats  # how fully the hips are at `height`, and not at the walk's
    height: Floats
    floor: Floats  # that no foot goes below
    bend: Floats  # 0 upright, 1 doubled over the knees
    throw: Floats  # (2, G) added to the arms' forward angles
    aloft: Floats  # 1 in the air, smoothly


class JumpFeet(NamedTuple):
    """The feet that leave the ground last, or come down first."""

    side: Ints
    place: Floats
    height: Floats
    yaw: Floats


def find_jump_arc(
    body: Body,
    journey: Journey,
    flights: list[tuple[Flight, JumpFeet, JumpFeet]],
    settings: Settings,
) -> JumpArc:
    zeros = np.zeros((7, len(journey.times)))
    arc = JumpArc(*zeros[:4], zeros[4:6], zeros[6])  # type: ignore[call-arg]
    ends = [-np.inf, *(flight.end for flight, *_ in flights)]
    starts = [*(flight.start for flight, *_ in flights[1:]), np.inf]
    for (flight, leaving, landing), last_end, next_start in zip(
        flights, ends, starts, strict=False
    ):
        rows = slice(*np.searchsorted(journey.times, (flight.start - 5, flight.end + 7)))
        t, moment = journey.times[rows], np.array(flight.start)
        top = _highest(body, journey, leaving, flight.start, TAKE_OFF)
        touch = _highest(body, journey, landing, flight.end, TOUCH_DOWN)
        launch = (touch - top) / flight.duration + flight.duration / 2
        impact, firm = flight.duration - launch, 1 if flight.both_feet else 0.45

        # At an even rate of change, the hips take twice the depth over the speed.
        depth = firm * (0.12 + 0.25 * max(launch, 0) ** 1.5) * float(settings.at(WIND_UP, moment))
        sink = max(firm, 0.7) * (0.1 + 0.14 * impact**2) * float(settings.at(ABSORB, moment))
        depth = max(min(depth, DEEPEST_SINK, top - flight.from_floor - LOWEST), 0.02)
        sink = max(min(sink, DEEPEST_SINK, touch - flight.to_floor - LOWEST), 0.02)
        push, give = min(2 * depth / max(launch, 0.2), 1.2), min(2 * sink / max(impact, 0.2), 1.2)
        push, give = (
            min(push, (flight.start - last_end) / 2),
            min(give, (next_start - flight.end) / 2),
        )
        flown = clamp(t - flight.start, 0, flight.duration)
        height = top + launch * flown - flown**2 / 2
        height -= _braked(flight.start - t, launch, push) + _braked(t - flight.end, impact, give)

        bottom, settled = flight.start - push, flight.end + give
        first, last = bottom - SINKS_IN * max(firm, 0.7), settled + (1 + 3 * sink) * max(firm, 0.7)
        first = max(first, last_end)
        share = smoothstep(t, first, bottom) * (1 - smoothstep(t, settled, last))
        sunk = np.where(t < flight.start, top - height, np.where(t > flight.end, touch - height, 0))
        moments = (
            first,
            bottom - 0.1,
            flight.start + 0.15,
            flight.start + flight.duration / 2,
            flight.end,
            settled,
            last,
        )
        throw = THROW * (min(launch, 1), min(launch, 1), min(impact, 1), 1, min(impact, 1))
        if not flight.both_feet:
            running = np.interp(flight.start, journey.times, journey.speed)
            throw = STRIDING_THROW[:: 1 if landing.side[0] else -1] * np.interp(
                running, (0.6, 1), (1, 0.4)
            )
        throw = np.broadcast_to(throw, (2, 5)) * float(settings.at(ARM_THROW, moment))

        # A jump that follows another takes over from it on the ground.
        before = arc.share[rows]
        rising = smoothstep(t, first, bottom)
        over = np.where(before > 0, rising / np.maximum(rising + before * (1 - rising), 1e-9), 1)
        arc.height[rows] = np.where(
            t < last_end, arc.height[rows], lerp(arc.height[rows], height, over)
        )
        # The feet are up by half way to a higher floor, and clear of a ledge before they drop.
        changes = (0, 0.42) if flight.to_floor > flight.from_floor else (0.2, 0.7)
        floors = lerp(
            flight.from_floor, flight.to_floor, smoothstep(flown / flight.duration, *changes)
        )
        arc.floor[rows] = np.where(t < last_end, arc.floor[rows], floors)
        arc.share[rows] = before + share * (1 - before)
        arc.bend[rows] = np.maximum(arc.bend[rows], share * np.maximum(sunk, 0) / FULL_BEND)
        arc.throw[:, rows] += [np.interp(t, moments, (0, *arm, 0)) for arm in throw]
        arc.aloft[rows] += (t > flight.start) & (t < flight.end)
    zeros[3:] = smooth(zeros[3:], ARM_EASE)
    return arc


def _braked(since: Floats, speed: float, lasts: float) -> Floats:
    """How far something goes as it is brought evenly from this speed to a stop."""
    since = clamp(since, 0, lasts)
    return speed * since * (1 - since / (2 * lasts))


def _highest(body: Body, journey: Journey, feet: JumpFeet, time: float, pitch: float) -> float:
    """The hips' height as these feet, up on their toes, just touch the ground."""
    x, y, heading = journey.at(np.array([*journey.path[:2], journey.heading]), np.array(time))
    pitches = np.full(len(feet.side), pitch / body.soles.leverage)
    ahead, up = (
        look_up(table, feet.side, pitches) for table in (body.soles.ahead, body.soles.height)
    )
    hips = x + 1j * y + 1j * body.hips[feet.side, 1] * np.exp(1j * heading)
    off = np.abs(feet.place + ahead * np.exp(1j * feet.yaw) - hips)
    upright = np.sqrt(np.maximum(leg_ik.leg_span(body, KNEE)[feet.side, 0] ** 2 - off**2, 0.4))
    return float(np.min(feet.height + up + upright))
