"""Starts, stops and turns, each of which begins and ends on the first frame of a loop."""

from dataclasses import replace
from math import ceil

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import clamp, smoothstep
from ..plan.footsteps import FOREVER, Plan
from ..settings import Settings
from ..settings.movement import CADENCE, CADENCE_FROM_SPEED, SETTLE_TIME, STEP_THRESHOLD
from .generator import ClipGenerator, CrossfadedSettings, GeneratedClip, Trajectory, mixed, rows_of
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


def start(generator: ClipGenerator, idle: Loop, loop: Loop, name: str) -> GeneratedClip:
    """As promptly as it can without leaving a foot so far behind that the hips sink."""
    tried = []
    for wait, slower in GENTLER:
        tried.append(_start(generator, idle, loop, name, wait, _ramp(loop) * slower))
        if tried[-1].lowest > min(idle.clip.lowest, loop.clip.lowest) - DIP:
            break
    return max(tried, key=lambda each: each.lowest)


def _start(
    generator: ClipGenerator, idle: Loop, loop: Loop, name: str, wait: float, ramp: float
) -> GeneratedClip:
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
        plan = _unfidgeted(
            generator.plan(path, wait + ramp + 2 * LONGEST_STRIDE, settings), 0, np.inf
        )
        last = left_landing(plan, wait + ramp + FORESIGHT)
        frames = ceil((last - min(plan.steps.land[2] - WIND_UP, -MERGE)) / generator.frame)
        first = last - frames * generator.frame
    plan = _stand(plan, idle, path, first=first)
    return _join(generator, name, "start", path, plan, settings, (first, last), (idle, loop))


def stop(generator: ClipGenerator, idle: Loop, loop: Loop, name: str) -> GeneratedClip:
    ramp, first = _ramp(loop), loop.first
    brakes = first + FORESIGHT + 1

    def path(times: Floats) -> tuple[Floats, Floats]:
        return loop.speed * (times - _gathered(times - brakes, ramp)) + 0j, 0 * times

    last = brakes + ramp
    for _ in range(2):
        settings = _bridge(loop.settings, (loop, first), (idle, last), (brakes, brakes + ramp))
        plan = generator.plan(path, brakes + ramp + LONGEST_STRIDE, settings)
        plan = _unfidgeted(plan, -np.inf, brakes + ramp)
        first = left_landing(plan, loop.first - 1)
        last = _at_rest(generator, plan, first, brakes + ramp)
    plan = _stand(plan, idle, path, last=last)
    return _join(generator, name, "stop", path, plan, settings, (first, last), (loop, idle))


def turn(generator: ClipGenerator, idle: Loop, angle: float) -> GeneratedClip:
    """On the spot, + to the right."""
    length = abs(angle) / TURNING + TURN_RAMP

    def path(times: Floats) -> tuple[Floats, Floats]:
        return 0j * times, -angle * smoothstep(times, 0, length)

    brisk = {CADENCE_FROM_SPEED: 0, CADENCE: TURN_CADENCE / generator.units.tick}
    brisk = brisk if generator.values[CADENCE_FROM_SPEED] else {}
    eager = generator.settings(changed={STEP_THRESHOLD: STEP_THRESHOLD.minimum, **brisk})
    first, last = -WIND_UP, length
    for _ in range(2):
        settings = _bridge(eager, (idle, first), (idle, last), (0, length))
        plan = _unfidgeted(generator.plan(path, length + LONGEST_STRIDE, settings), 0, length)
        first = min(np.append(plan.steps.land, 0)[2] - WIND_UP, -MERGE)
        last = _at_rest(generator, plan, first, length)
    plan = _stand(plan, idle, path, first, last)
    return _join(
        generator, turn_name(angle), "turn", path, plan, settings, (first, last), (idle, idle)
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
    return CrossfadedSettings(like.values, tick=like.tick, ends=ends, change=change)


def _unfidgeted(plan: Plan, sets_off: float, arrival: float) -> Plan:
    """Less the steps that only mend its stance, before it sets off or once it has stood."""
    steps, rows = plan.steps, np.arange(len(plan.steps.land))
    gaps = np.diff(steps.land, prepend=-np.inf) * plan.journey.at(plan.cadence.rate, steps.land)
    late = np.cumsum((steps.land > arrival) & (gaps > REST) & (rows > 3)) > 0
    late |= np.cumsum(steps.land > arrival) > 2
    kept, lift = ~late & ((steps.land > sets_off - MERGE) | (rows < 2)), steps.lift.copy()
    for side in (0, 1):
        own = np.flatnonzero(steps.side == side)
        places = np.flatnonzero(kept[own])
        lift[own[places]] = np.append(steps.lift[own[places[1:] - 1]], FOREVER)
    fewer = {name: each[kept] for name, each in vars(replace(steps, lift=lift)).items()}
    return replace(plan, steps=replace(steps, **fewer))


def _at_rest(generator: ClipGenerator, plan: Plan, first: float, arrival: float) -> float:
    landing = plan.steps.land[-1]
    step = 0.5 / plan.journey.at(plan.cadence.rate, landing)
    rest = max(landing + step * generator.values[SETTLE_TIME] * 0.7 + MERGE, arrival + 2 * MERGE)
    return first + ceil((rest - first) / generator.frame) * generator.frame


def _stand(
    plan: Plan, idle: Loop, path: Trajectory, first: float | None = None, last: float | None = None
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
    return replace(plan, steps=replace(steps, place=places, yaw=yaws))


def _join(
    generator: ClipGenerator,
    name: str,
    kind: str,
    path: Trajectory,
    plan: Plan,
    settings: Settings,
    span: tuple[float, float],
    loops: tuple[Loop, Loop],
) -> GeneratedClip:
    rows = np.arange(round((span[1] - span[0]) / generator.frame) + 1)
    clip = generator.make_clip(name, kind, path, plan, settings, span[0] + rows * generator.frame)
    channels = clip.channels
    for loop, offsets in zip(loops, (rows, rows - rows[-1]), strict=True):
        # The loop itself plays on the frame beside the end too, so that the velocities agree.
        own = smoothstep(np.abs(offsets) - 1, 0, MERGE / generator.frame)
        channels = mixed(rows_of(loop.clip.channels, offsets % loop.clip.frames), channels, own)
    return replace(clip, channels=channels)
