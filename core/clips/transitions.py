"""Starts, stops and turns, each of which begins and ends on the first frame of a loop."""

from dataclasses import replace
from math import ceil

import numpy as np

from ..maths.arrays import Floats
from ..maths.signals import clamp, smoothstep
from ..plan.footsteps import FOREVER, Plan
from ..settings import Settings
from ..settings.movement import CADENCE, CADENCE_FROM_SPEED, SETTLE_TIME, STEP_THRESHOLD
from .generator import (
    ClipGenerator,
    CrossfadedSettings,
    GeneratedClip,
    Trajectory,
    channel_rows,
    mix_channels,
)
from .loops import LONGEST_STRIDE, Loop, left_landing
from .requests import turn_name

ACCELERATION = 0.32  # legs a tick squared: the mean of a start or a stop
STROLL_SPEED = 0.25  # legs a tick, at which a gentle start steps off
# Ever gentler starts: ticks before the rest of the speed, and times the usual ramp.
GENTLER_STARTS = (0, 1), (1, 1), (1.6, 1), (0, 1.3), (1, 1.3), (0, 1.6), (1.6, 1.6)
MAX_DIP = 0.04  # legs that the hips may be pulled down in a start, beyond that of the loops
MIN_RAMP = 2.0  # ticks that a change of speed takes
TURN_RATE = 0.7  # radians a tick, in a turn on the spot
TURN_RAMP = 1.0  # ticks more that a turn takes, to ease in and out
ANTICIPATION = 2.2  # ticks before a change of speed at which the steps begin to allow for it
WIND_UP = 2.6  # ticks before a clip's first landing at which the weight begins to shift
TURN_CADENCE = 0.6  # steps a tick; a player will not wait for the slow ones of someone at ease
MAX_STEP_GAP = 0.8  # strides between landings; after a longer gap the character has stood still
MAX_CLOSING_STEPS = 2  # landings that are kept after the journey has ended
MERGE = 0.9  # ticks over which what is left of the difference from a loop is faded out
STOP_SLACK = 1  # ticks by which a stop's first landing may be earlier or later than its loop's
SETTLE_SHARE = 0.7  # of Settle Time, for which a clip goes on after its last landing
# Times that a clip is planned. Its variation is timed from its ends, which that moves a little.
START_PASSES, STOP_PASSES, TURN_PASSES = 3, 2, 2


def make_start(generator: ClipGenerator, idle: Loop, loop: Loop, name: str) -> GeneratedClip:
    """The clip from the idle into a loop.

    It sets off as promptly as it can without leaving a foot so far behind that the hips dip.
    """
    tried = []
    for wait, slower in GENTLER_STARTS:
        tried.append(_try_start(generator, idle, loop, name, wait, _ramp_time(loop) * slower))
        if tried[-1].dip < max(idle.clip.dip, loop.clip.dip) + MAX_DIP:
            break
    return min(tried, key=lambda each: each.dip)


def _try_start(
    generator: ClipGenerator, idle: Loop, loop: Loop, name: str, wait: float, ramp: float
) -> GeneratedClip:
    """A start that steps off at a stroll, and gathers the rest of its speed `wait` ticks later."""
    stroll = min(loop.speed, STROLL_SPEED)

    def trajectory(times: Floats) -> tuple[Floats, Floats]:
        if not wait:
            return loop.speed * _ramp_distance(times, ramp) + 0j, 0 * times
        rest = (loop.speed - stroll) * _ramp_distance(times - wait, ramp)
        return stroll * _ramp_distance(times, MIN_RAMP) + rest + 0j, 0 * times

    first, last = -WIND_UP, wait + ramp + ANTICIPATION
    for _ in range(START_PASSES):
        settings = _crossfaded(loop.settings, (idle, first), (loop, last), (0, wait + ramp))
        plan = _without_extra_steps(
            generator.plan(trajectory, wait + ramp + 2 * LONGEST_STRIDE, settings), 0, np.inf
        )
        last = left_landing(plan, wait + ramp + ANTICIPATION)
        frames = ceil((last - min(plan.steps.land[2] - WIND_UP, -MERGE)) / generator.frame)
        first = last - frames * generator.frame
    plan = _with_idle_stance(plan, idle, trajectory, first=first)
    return _joined_clip(
        generator, name, "start", trajectory, plan, settings, (first, last), (idle, loop)
    )


def make_stop(generator: ClipGenerator, idle: Loop, loop: Loop, name: str) -> GeneratedClip:
    """The clip from a loop to the idle."""
    ramp, first = _ramp_time(loop), loop.first
    brakes = first + ANTICIPATION + STOP_SLACK

    def trajectory(times: Floats) -> tuple[Floats, Floats]:
        return loop.speed * (times - _ramp_distance(times - brakes, ramp)) + 0j, 0 * times

    last = brakes + ramp
    for _ in range(STOP_PASSES):
        settings = _crossfaded(loop.settings, (loop, first), (idle, last), (brakes, brakes + ramp))
        plan = generator.plan(trajectory, brakes + ramp + LONGEST_STRIDE, settings)
        plan = _without_extra_steps(plan, -np.inf, brakes + ramp)
        first = left_landing(plan, loop.first - STOP_SLACK)
        last = _rest_time(generator, plan, first, brakes + ramp)
    plan = _with_idle_stance(plan, idle, trajectory, last=last)
    return _joined_clip(
        generator, name, "stop", trajectory, plan, settings, (first, last), (loop, idle)
    )


def make_turn(generator: ClipGenerator, idle: Loop, angle: float) -> GeneratedClip:
    """The clip of a turn on the spot, + to the right, from the idle to the idle."""
    length = abs(angle) / TURN_RATE + TURN_RAMP

    def trajectory(times: Floats) -> tuple[Floats, Floats]:
        return 0j * times, -angle * smoothstep(times, 0, length)

    brisk = {CADENCE_FROM_SPEED: 0, CADENCE: TURN_CADENCE / generator.units.tick}
    brisk = brisk if generator.values[CADENCE_FROM_SPEED] else {}
    eager = generator.settings(changed={STEP_THRESHOLD: STEP_THRESHOLD.minimum, **brisk})
    first, last = -WIND_UP, length
    for _ in range(TURN_PASSES):
        settings = _crossfaded(eager, (idle, first), (idle, last), (0, length))
        plan = _without_extra_steps(
            generator.plan(trajectory, length + LONGEST_STRIDE, settings), 0, length
        )
        first = min(np.append(plan.steps.land, 0)[2] - WIND_UP, -MERGE)
        last = _rest_time(generator, plan, first, length)
    plan = _with_idle_stance(plan, idle, trajectory, first, last)
    return _joined_clip(
        generator, turn_name(angle), "turn", trajectory, plan, settings, (first, last), (idle, idle)
    )


def _ramp_time(loop: Loop) -> float:
    """The ticks that it takes to reach a loop's speed, or to stop from it."""
    return max(loop.speed / ACCELERATION, MIN_RAMP)


def _ramp_distance(times: Floats, ramp: float) -> Floats:
    """The distance gone at a speed that eases from 0 at time 0 to 1 at time `ramp`."""
    u = clamp(times / ramp, 0, 1)
    return ramp * u**3 * (1 - u / 2) + np.maximum(times - ramp, 0)


def _crossfaded(
    like: Settings, one: tuple[Loop, float], other: tuple[Loop, float], change: tuple[float, float]
) -> Settings:
    """The values of `like`, with variation that fades from one loop's to the other's.

    Each loop comes with the time at which it is on its first frame.
    """
    ends = tuple((loop.settings, loop.first - time) for loop, time in (one, other))
    return CrossfadedSettings(like.values, tick=like.tick, ends=ends, change=change)


def _without_extra_steps(plan: Plan, sets_off: float, arrival: float) -> Plan:
    """The plan less the steps that only mend the stance, before setting off or after standing."""
    steps, rows = plan.steps, np.arange(len(plan.steps.land))
    gaps = np.diff(steps.land, prepend=-np.inf) * plan.journey.at(plan.cadence.rate, steps.land)
    late = np.cumsum((steps.land > arrival) & (gaps > MAX_STEP_GAP) & (rows > 3)) > 0
    late |= np.cumsum(steps.land > arrival) > MAX_CLOSING_STEPS
    kept, lift = ~late & ((steps.land > sets_off - MERGE) | (rows < 2)), steps.lift.copy()
    for side in (0, 1):
        own = np.flatnonzero(steps.side == side)
        places = np.flatnonzero(kept[own])
        lift[own[places]] = np.append(steps.lift[own[places[1:] - 1]], FOREVER)
    fewer = {name: each[kept] for name, each in vars(replace(steps, lift=lift)).items()}
    return replace(plan, steps=replace(steps, **fewer))


def _rest_time(generator: ClipGenerator, plan: Plan, first: float, arrival: float) -> float:
    """The time, a whole number of frames after `first`, by which the body has come to rest."""
    landing = plan.steps.land[-1]
    step = 0.5 / plan.journey.at(plan.cadence.rate, landing)
    rest = max(
        landing + step * generator.values[SETTLE_TIME] * SETTLE_SHARE + MERGE, arrival + 2 * MERGE
    )
    return first + ceil((rest - first) / generator.frame) * generator.frame


def _with_idle_stance(
    plan: Plan,
    idle: Loop,
    trajectory: Trajectory,
    first: float | None = None,
    last: float | None = None,
) -> Plan:
    """The plan with the feet just where the idle has them, at the `first` time or the `last`.

    The planner leaves a foot where it is if that is near its place, which is not enough here.
    """
    steps, standing = plan.steps, idle.plan.steps
    places, yaws = steps.place.copy(), steps.yaw.copy()
    for time, end in ((last, -1), (first, 0)):
        for side in (0, 1) if time is not None else ():
            (place,), (yaw,) = trajectory(np.array([time]))
            row = np.flatnonzero(steps.side == side)[end]
            places[row] = place + standing.place[side] * np.exp(1j * yaw)
            yaws[row] = yaw + standing.yaw[side]
    return replace(plan, steps=replace(steps, place=places, yaw=yaws))


def _joined_clip(
    generator: ClipGenerator,
    name: str,
    kind: str,
    trajectory: Trajectory,
    plan: Plan,
    settings: Settings,
    span: tuple[float, float],
    loops: tuple[Loop, Loop],
) -> GeneratedClip:
    """The clip over this span of time, faded from the first loop and into the second."""
    rows = np.arange(round((span[1] - span[0]) / generator.frame) + 1)
    clip = generator.make_clip(
        name, kind, trajectory, plan, settings, span[0] + rows * generator.frame
    )
    channels = clip.channels
    for loop, offsets in zip(loops, (rows, rows - rows[-1]), strict=True):
        # The loop itself plays on the frame beside the end too, so that the velocities agree.
        own = smoothstep(np.abs(offsets) - 1, 0, MERGE / generator.frame)
        channels = mix_channels(
            channel_rows(loop.clip.channels, offsets % loop.clip.frames), channels, own
        )
    return replace(clip, channels=channels)
