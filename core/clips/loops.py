"""Loops of whole frames that close in pose and in velocity."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from ..errors import FootfallError
from ..maths.arrays import Floats
from ..maths.signals import smoothstep
from ..plan.footsteps import Plan
from ..settings import Settings
from ..settings.control import DRIFT, JITTER
from ..settings.movement import CADENCE, CADENCE_FROM_SPEED
from .contacts import within
from .generator import ClipGenerator, GeneratedClip, Trajectory, mixed, rows_of
from .requests import Cycle, direction_name, turn_name

TURN_A_STRIDE = np.radians(45)  # a cycle that turns further takes more strides
FEWEST_FRAMES = 4  # in a stride
IN_STEP = 2e-4  # strides by which the clock may be out after a loop
SETTLED = 4  # ticks after time 0, by which nothing is left of how the plan began
LONGEST_STRIDE = 10  # ticks


@dataclass(frozen=True)
class Loop:
    """With what a start or a stop needs in order to meet it."""

    clip: GeneratedClip
    settings: Settings
    plan: Plan
    first: float  # the time of its first frame
    speed: float


def idle_loop(generator: ClipGenerator, seconds: float) -> Loop:
    frames = max(round(seconds * generator.units.frame_rate), 2)
    settings, path = generator.settings(frames * generator.frame), steady(0, 0, 0)
    plan = generator.plan(path, 2 * settings.loop, settings)
    return Loop(
        _closed(generator, "Idle", "idle", path, plan, settings, 0, frames), settings, plan, 0, 0
    )


def gait_loops(generator: ClipGenerator, cycles: Sequence[Cycle], gait: str = "") -> list[Loop]:
    """All of one length, as near to the first one's natural length as they can all keep to."""
    cycles = [
        replace(each, strides=max(each.strides, ceil(abs(each.turn) / TURN_A_STRIDE - 1e-6)))
        for each in cycles
    ]
    calm = generator.settings(changed={DRIFT: 0, JITTER: 0})
    strides, speed = cycles[0].strides, generator.pace(cycles[0].speed)
    _, cadence = generator.cadence(steady(speed, cycles[0].direction, 0), 0, calm)
    natural = strides / cadence.rate[len(cadence.rate) // 2] / generator.frame
    gait = gait or ("Run" if cadence.running.mean() > 0.5 else "Walk")
    lengths = range(max(int(natural / 3), FEWEST_FRAMES * strides), ceil(1.5 * natural) + 1)
    for frames in sorted(lengths, key=lambda each: abs(each - natural)):
        found = []
        for cycle in cycles:
            if not (settings := _in_step(generator, cycle, frames)):
                break
            found.append(settings)
        else:
            return [
                _loop(generator, gait, *each, frames) for each in zip(cycles, found, strict=True)
            ]
    raise FootfallError(
        f"cannot fit a stride at {cycles[0].speed:g} m/s into whole frames. "
        "Raise the frame rate, or change the speed."
    )


def steady(speed: float, direction: float, turning: float) -> Trajectory:
    """Both angles are + to the right, and `turning` is radians a tick."""

    def path(times: Floats) -> tuple[Floats, Floats]:
        yaw = -turning * times
        chord = speed * times * np.sinc(yaw / (2 * np.pi))
        return chord * np.exp(1j * (yaw / 2 - direction)), yaw

    return path


def left_landing(plan: Plan, after: float) -> float:
    steps = plan.steps
    return float(np.append(steps.land[(steps.side == 0) & (steps.land >= after)], np.inf)[0])


def _path(generator: ClipGenerator, cycle: Cycle, frames: int) -> Trajectory:
    return steady(
        generator.pace(cycle.speed), cycle.direction, cycle.turn / (frames * generator.frame)
    )


def _in_step(generator: ClipGenerator, cycle: Cycle, frames: int) -> Settings | None:
    """Those with which its strides take just these frames, if the legs allow that cadence."""
    length, path = frames * generator.frame, _path(generator, cycle, frames)
    steps_a_second, before = 2 * cycle.strides / (length * generator.units.tick), np.inf
    while True:
        settings = generator.settings(length, {CADENCE_FROM_SPEED: 0, CADENCE: steps_a_second})
        times, cadence = generator.cadence(path, length, settings)
        taken = float(np.ptp(np.interp((0, length), times, cadence.phase)))
        if (out := abs(taken - cycle.strides)) < IN_STEP:
            return settings
        if out > 0.7 * before:
            return None
        steps_a_second, before = steps_a_second * cycle.strides / taken, out


def _loop(
    generator: ClipGenerator, gait: str, cycle: Cycle, settings: Settings, frames: int
) -> Loop:
    path = _path(generator, cycle, frames)
    plan = generator.plan(path, SETTLED + LONGEST_STRIDE + 2 * settings.loop, settings)
    first = left_landing(plan, SETTLED)
    since = (plan.steps.land - first) / settings.loop
    if (
        np.sum((since > -0.01 / cycle.strides) & (since < 2 - 0.01 / cycle.strides))
        != 4 * cycle.strides
    ):
        raise FootfallError(
            f"takes no steady steps at {cycle.speed:g} m/s, so they cannot loop. Raise the speed."
        )
    parts = [gait, direction_name(cycle.direction)] if cycle.speed else ["Step"]
    name = "_".join(parts + [turn_name(cycle.turn)] * bool(cycle.turn))
    clip = _closed(generator, name, "loop", path, plan, settings, first, frames)
    return Loop(clip, settings, plan, first, generator.pace(cycle.speed))


def _closed(
    generator: ClipGenerator,
    name: str,
    kind: str,
    path: Trajectory,
    plan: Plan,
    settings: Settings,
    first: float,
    frames: int,
) -> GeneratedClip:
    """Two laps differ only by the planning grid, and fading one into the other leaves no seam."""
    times = first + np.arange(2 * frames + 1) * generator.frame
    twice, rows = (
        generator.make_clip(name, kind, path, plan, settings, times),
        np.arange(frames + 1),
    )
    laps = (rows_of(twice.channels, each) for each in (rows + frames, rows))
    return replace(
        twice,
        channels=mixed(next(laps), next(laps), smoothstep(rows / frames)),
        root_path=twice.root_path[: frames + 1],
        contacts=within(twice.contacts, frames),
    )
