"""Starts, stops and turns, each of which begins and ends on the first frame of a loop."""

from dataclasses import replace
from math import ceil

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import clamp, smoothstep
from ..plan.footsteps import FOREVER, Plan
from ..settings import Settings
from ..settings.movement import CADENCE, CADENCE_FROM_SPEED, SETTLE_TIME, STEP_THRESHOLD
from .generator import Bridged, Path, Piece, Studio, mixed, rows_of
from .loops import LONGEST_STRIDE, Loop, left_landing
from .requests import turn_name

PUSH = 0.32  # the mean acceleration of a start or a stop
STROLL = 0.25  # a speed
# Ever gentler starts: ticks before the rest of the speed, and times the usual ramp.
GENTLER = (0, 1), (1, 1), (1.6, 1), (0, 1.3), (1, 1.3), (0, 1.6), (1.6, 1.6)
DIP = 0.04  # that the hips may sink in a start, below where they do in the loops
SHORTEST_RAMP = 2.0  # ticks
TURNING, TURN_RAMP = 0.7, 1.0  # radians a tick, and ticks more
FORESIGHT = 2.2  # ticks before a change of speed at which the steps begin to allow for it
WIND_UP = 2.6  # ticks before its first landing at which the weight begins to shift
TURN_CADENCE = 0.6  # steps a tick; a player will not wait for the slow ones of someone at ease
REST = 0.8  # strides between landings; any more and it has stood still
MERGE = 0.9  # ticks over which what is left of the difference from a loop is faded out


def start(studio: Studio, idle: Loop, loop: Loop, name: str) -> Piece:
    """As promptly as it can without leaving a foot so far behind that the hips sink."""
    tried = []
    for wait, slower in GENTLER:
        tried.append(_start(studio, idle, loop, name, wait, _ramp(loop) * slower))
        if tried[-1].lowest > min(idle.piece.lowest, loop.piece.lowest) - DIP:
            break
    return max(tried, key=lambda each: each.lowest)


def _start(studio: Studio, idle: Loop, loop: Loop, name: str, wait: float, ramp: float) -> Piece:
    """It steps off at a stroll, and gathers the rest of its speed `wait` ticks later."""
    stroll = min(loop.speed, STROLL)

    def path(times: Floats) -> tuple[Floats, Floats]:
        if not wait:
            return loop.speed * _gathered(times, ramp) + 0j, 0 * times
        rest = (loop.speed - stroll) * _gathered(times - wait, ramp)
        return stroll * _gathered(times, SHORTEST_RAMP) + rest + 0j, 0 * times

    first, last = -WIND_UP, wait + ramp + FORESIGHT
    for _ in range(3):  # the variation is timed from the ends, which it moves a little
        settings = _bridge(loop.settings, (idle, first), (loop, last), (0, wait + ramp))
        plan = _unfidgeted(studio.plan(path, wait + ramp + 2 * LONGEST_STRIDE, settings), 0, np.inf)
        last = left_landing(plan, wait + ramp + FORESIGHT)
        frames = ceil((last - min(plan.steps.land[2] - WIND_UP, -MERGE)) / studio.frame)
        first = last - frames * studio.frame
    plan = _stand(plan, idle, path, first=first)
    return _join(studio, name, "start", path, plan, settings, (first, last), (idle, loop))


def stop(studio: Studio, idle: Loop, loop: Loop, name: str) -> Piece:
    ramp, first = _ramp(loop), loop.first
    brakes = first + FORESIGHT + 1

    def path(times: Floats) -> tuple[Floats, Floats]:
        return loop.speed * (times - _gathered(times - brakes, ramp)) + 0j, 0 * times

    last = brakes + ramp
    for _ in range(2):
        settings = _bridge(loop.settings, (loop, first), (idle, last), (brakes, brakes + ramp))
        plan = studio.plan(path, brakes + ramp + LONGEST_STRIDE, settings)
        plan = _unfidgeted(plan, -np.inf, brakes + ramp)
        first = left_landing(plan, loop.first - 1)
        last = _at_rest(studio, plan, first, brakes + ramp)
    plan = _stand(plan, idle, path, last=last)
    return _join(studio, name, "stop", path, plan, settings, (first, last), (loop, idle))


def turn(studio: Studio, idle: Loop, angle: float) -> Piece:
    """On the spot, + to the right."""
    length = abs(angle) / TURNING + TURN_RAMP

    def path(times: Floats) -> tuple[Floats, Floats]:
        return 0j * times, -angle * smoothstep(times, 0, length)

    brisk = {CADENCE_FROM_SPEED: 0, CADENCE: TURN_CADENCE / studio.units.tick}
    brisk = brisk if studio.values[CADENCE_FROM_SPEED] else {}
    eager = studio.settings(changed={STEP_THRESHOLD: STEP_THRESHOLD.least, **brisk})
    first, last = -WIND_UP, length
    for _ in range(2):
        settings = _bridge(eager, (idle, first), (idle, last), (0, length))
        plan = _unfidgeted(studio.plan(path, length + LONGEST_STRIDE, settings), 0, length)
        first = min(np.append(plan.steps.land, 0)[2] - WIND_UP, -MERGE)
        last = _at_rest(studio, plan, first, length)
    plan = _stand(plan, idle, path, first, last)
    return _join(
        studio, turn_name(angle), "turn", path, plan, settings, (first, last), (idle, idle)
    )


def _ramp(loop: Loop) -> float:
    return max(loop.speed / PUSH, SHORTEST_RAMP)


def _gathered(times: Floats, ramp: float) -> Floats:
    """The distance gone by a speed that eases from 0 at time 0 to 1."""
    u = clamp(times / ramp, 0, 1)
    return ramp * u**3 * (1 - u / 2) + np.maximum(times - ramp, 0)


def _bridge(
    like: Settings, one: tuple[Loop, float], other: tuple[Loop, float], change: tuple[float, float]
) -> Settings:
    """Each loop comes with the time at which it is on its first frame."""
    ends = tuple((loop.settings, loop.first - time) for loop, time in (one, other))
    return Bridged(like.values, tick=like.tick, ends=ends, change=change)


def _unfidgeted(plan: Plan, sets_off: float, arrival: float) -> Plan:
    """Less the steps that only mend its stance, before it sets off or once it has stood."""
    steps, rows = plan.steps, np.arange(len(plan.steps.land))
    gaps = np.diff(steps.land, prepend=-np.inf) * plan.journey.at(plan.clock.cadence, steps.land)
    late = np.cumsum((steps.land > arrival) & (gaps > REST) & (rows > 3)) > 0
    late |= np.cumsum(steps.land > arrival) > 2
    kept, lift = ~late & ((steps.land > sets_off - MERGE) | (rows < 2)), steps.lift.copy()
    for side in (0, 1):
        own = np.flatnonzero(steps.side == side)
        places = np.flatnonzero(kept[own])
        lift[own[places]] = np.append(steps.lift[own[places[1:] - 1]], FOREVER)
    fewer = {name: each[kept] for name, each in vars(replace(steps, lift=lift)).items()}
    return replace(plan, steps=replace(steps, **fewer))


def _at_rest(studio: Studio, plan: Plan, first: float, arrival: float) -> float:
    landing = plan.steps.land[-1]
    step = 0.5 / plan.journey.at(plan.clock.cadence, landing)
    rest = max(landing + step * studio.values[SETTLE_TIME] * 0.7 + MERGE, arrival + 2 * MERGE)
    return first + ceil((rest - first) / studio.frame) * studio.frame


def _stand(
    plan: Plan, idle: Loop, path: Path, first: float | None = None, last: float | None = None
) -> Plan:
    """A foot that is near its place is left there. Here it must be just where the idle has it."""
    steps, standing = plan.steps, idle.plan.steps
    places, yaws = steps.place.copy(), steps.yaw.copy()
    for time, end in ((last, -1), (first, 0)):
        for side in (0, 1) if time is not None else ():
            (place,), (yaw,) = path(np.array([time]))
            row = np.flatnonzero(steps.side == side)[end]
            places[row] = place + standing.place[side] * np.exp(1j * yaw)
            yaws[row] = yaw + standing.yaw[side]
    return replace(plan, steps=replace(steps, place=places, yaw=yaws), open_ground={})


def _join(
    studio: Studio,
    name: str,
    kind: str,
    path: Path,
    plan: Plan,
    settings: Settings,
    span: tuple[float, float],
    loops: tuple[Loop, Loop],
) -> Piece:
    rows = np.arange(round((span[1] - span[0]) / studio.frame) + 1)
    piece = studio.film(name, kind, path, plan, settings, span[0] + rows * studio.frame)
    channels = piece.channels
    for loop, offsets in zip(loops, (rows, rows - rows[-1]), strict=True):
        # The loop itself plays on the frame beside the end too, so that the velocities agree.
        own = smoothstep(np.abs(offsets) - 1, 0, MERGE / studio.frame)
        channels = mixed(rows_of(loop.piece.channels, offsets % loop.piece.frames), channels, own)
    return replace(piece, channels=channels)
