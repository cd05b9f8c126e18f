"""Plans when and where each foot lands.

One rule serves walking, starting, stopping and turning on the spot: when the clock says that a
step is due, the foot takes it if it is not already where the journey wants it.
"""

from dataclasses import dataclass

import numpy as np

from . import human
from .arrays import SIDES, Floats, Ints
from .body import Body
from .clock import Clock, run_clock
from .gait import Gait
from .journey import Journey
from .settings import STEP_WIDTH, TOE_OUT, Settings
from .signals import GRID, clamp, envelope, lerp, smoothstep

NEAR_ENOUGH = 0.06  # a foot this near its place is left there
WORTH_STARTING = 0.13  # and a standing character waits until one is this far off
TURN_RADIUS = 0.4  # makes a turn of the foot comparable with a distance
LONGEST_WAIT = 1.9  # ticks, from a first step being worth taking to its landing
LONGEST_SWING = 1.7  # ticks
SHORTEST_STANCE = 0.1  # ticks
STANDING_BIAS = -0.035  # people stand with the ankles a little behind the hips
STANDING_WIDTH = 1.0  # of the hips' width
BANK = 0.85  # how far outside a curve the feet land, for each g of sideways acceleration
FOREVER = 1e7  # ticks


@dataclass(frozen=True)
class Footsteps:
    """Every contact in order of landing, seen from above. The first two are left and right."""

    side: Ints  # (steps,)
    land: Floats  # (steps,)
    centre: Floats  # (steps,) the time at which the journey is where this step belongs
    lift: Floats  # (steps,)
    position: Floats  # (steps, 2) the sole under the ankle
    yaw: Floats  # (steps,) unwrapped


@dataclass(frozen=True)
class Plan:
    journey: Journey
    clock: Clock
    steps: Footsteps
    lanes: Floats  # (2, 3, G) where each foot belongs at each time: x, y, yaw
    width: Floats  # (G,) from the midline to each lane


def plan_footsteps(body: Body, gait: Gait, journey: Journey, settings: Settings) -> Plan:
    clock = run_clock(journey, body.hip_half_width, settings)
    lanes, width = _lay_lanes(body, gait, journey, clock, settings)
    centres = np.interp(clock.phase + clock.duty / 2, clock.phase, journey.times)
    side, phase = _take_steps(journey, clock, journey.at(lanes, centres), centres)

    land = np.interp(phase, clock.phase, journey.times)
    centre = journey.at(centres, land)
    duty = journey.at(clock.duty, land)
    lift = np.full(len(land), FOREVER)
    for own in (np.flatnonzero(side == each) for each in (0, 1)):
        this, following = own[:-1], own[1:]
        due = np.interp(phase[following] - 1 + duty[this], clock.phase, journey.times)
        earliest = np.maximum(land[following] - LONGEST_SWING, land[this] + SHORTEST_STANCE)
        lift[this] = np.maximum(due, earliest)
    place = journey.at(lanes, centre)[side, :, np.arange(len(side))]
    steps = Footsteps(side, land, centre, lift, place[:, :2], place[:, 2])
    return Plan(journey, clock, steps, lanes, width)


def _lay_lanes(
    body: Body, gait: Gait, journey: Journey, clock: Clock, settings: Settings
) -> tuple[Floats, Floats]:
    mix = human.mix(clock.stride, clock.running)
    forward, sideways = np.abs(journey.velocity) / clock.cadence
    striding = np.minimum(forward / human.SLOW.stride, 1)
    standing = max(STANDING_WIDTH * body.hip_half_width, gait.width[0])
    width = lerp(standing, mix @ gait.width, smoothstep(striding))
    width *= settings.at(STEP_WIDTH, journey.times)
    # In a sidestep the feet close by half a stride, so their lanes open by as much.
    width += envelope(sideways, 1) / 4
    ahead = lerp(STANDING_BIAS, mix @ gait.bias, striding)
    left = SIDES * width - clamp(BANK * journey.acceleration[1], -0.3, 0.3)
    place = (ahead + 1j * left) * np.exp(1j * journey.heading)
    yaw = journey.heading + SIDES * settings.at(TOE_OUT, journey.times) * (1 - clock.running / 2)
    return np.stack([journey.path[0] + place.real, journey.path[1] + place.imag, yaw], 1), width


def _take_steps(
    journey: Journey, clock: Clock, wanted: Floats, centres: Floats
) -> tuple[Ints, Floats]:
    """The side and clock phase of each landing. `wanted` is where a foot landing then would go."""
    wanted = np.swapaxes(wanted, 1, 2) * (1, 1, TURN_RADIUS)
    full_step = np.maximum(journey.at(clock.stride, centres) * 0.45, 0.3)
    phase = np.ceil(clock.phase[0]) + 0.5
    sides, phases = [0, 1], [phase - 0.5, phase]
    feet = wanted[[0, 1], np.searchsorted(clock.phase, phases)]
    while phase + 0.5 < clock.phase[-1]:
        side, phase = 1 - sides[-1], phase + 0.5
        now = int(clock.phase.searchsorted(phase))
        if np.linalg.norm(wanted[side, now] - feet[side]) < NEAR_ENOUGH:
            start = _next_start(wanted[:, now:], feet, full_step[now:])
            if start is None:
                break
            now += start
            side = _leading_side(wanted[:, now] - feet, journey.heading[now], side)
            phase = clock.phase[now] if start else phase
        sides.append(side)
        phases.append(phase)
        feet[side] = wanted[side, now]
    return np.array(sides), np.array(phases)


def _next_start(wanted: Floats, feet: Floats, full_step: Floats) -> int | None:
    """How many samples a standing character waits before its first step lands."""
    wait, window = round(LONGEST_WAIT / GRID), 512
    for first in range(0, len(full_step), window):
        ahead = slice(first, first + window + wait)
        off = np.linalg.norm(wanted[:, ahead] - feet[:, None], axis=2).max(0)
        worth = np.flatnonzero(off[:window] > WORTH_STARTING)
        if len(worth):
            soon = slice(worth[0], worth[0] + wait)
            due = off[soon] >= full_step[ahead][soon]
            return first + int(worth[0]) + int(due.argmax() if due.any() else len(due) - 1)
    return None


def _leading_side(off: Floats, heading: float, in_turn: int) -> int:
    """The foot on the side that the body moves or turns to, or else the one further behind."""
    x, y, turn = off.mean(0)
    leftward = y * np.cos(heading) - x * np.sin(heading) + turn
    left_behind = np.linalg.norm(off[0]) - np.linalg.norm(off[1])
    return int(leftward + left_behind + (0.02 if in_turn == 0 else -0.02) < 0)
