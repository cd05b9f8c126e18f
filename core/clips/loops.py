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
from .generator import ClipGenerator, GeneratedClip, Trajectory, channel_rows, mix_channels
from .requests import Cycle, direction_name, turn_name

MAX_TURN_A_STRIDE = np.radians(45)  # a cycle that turns further takes more strides
MIN_STRIDE_FRAMES = 4  # frames in a stride
MAX_SPEED_UP, MAX_SLOW_DOWN = 3, 1.5  # times shorter and longer than natural that a loop may be
MAX_PHASE_ERROR = 2e-4  # strides by which the cadence may be out after a loop
MAX_ERROR_LEFT = 0.7  # of the phase error; if a try leaves more, the legs do not allow the cadence
LANDING_SLACK = 0.01  # strides by which a landing may be early and still count in the next lap
SETTLED = 4  # ticks after time 0, by which nothing is left of how the plan began
LONGEST_STRIDE = 10  # ticks


@dataclass(frozen=True)
class Loop:
    """A looping clip, with what a start or a stop needs in order to meet it."""

    clip: GeneratedClip
    settings: Settings
    plan: Plan
    first: float  # the time of its first frame
    speed: float  # legs a tick


def idle_loop(generator: ClipGenerator, seconds: float) -> Loop:
    """A loop of standing still, to the nearest whole frame of this length."""
    frames = max(round(seconds * generator.units.frame_rate), 2)
    settings, trajectory = generator.settings(frames * generator.frame), steady_trajectory(0, 0, 0)
    plan = generator.plan(trajectory, 2 * settings.loop, settings)
    return Loop(
        _closed_clip(generator, "Idle", "idle", trajectory, plan, settings, 0, frames),
        settings,
        plan,
        0,
        0,
    )


def gait_loops(generator: ClipGenerator, cycles: Sequence[Cycle], gait: str = "") -> list[Loop]:
    """A loop for each cycle, all of one length, and named after `gait` or else Walk or Run.

    The length is as near to the first cycle's natural length as they can all keep to.
    """
    cycles = [
        replace(each, strides=max(each.strides, ceil(abs(each.turn) / MAX_TURN_A_STRIDE - 1e-6)))
        for each in cycles
    ]
    unvaried = generator.settings(changed={DRIFT: 0, JITTER: 0})
    strides, speed = cycles[0].strides, generator.gait_speed(cycles[0].speed)
    _, cadence = generator.cadence(steady_trajectory(speed, cycles[0].direction, 0), 0, unvaried)
    natural = strides / cadence.rate[len(cadence.rate) // 2] / generator.frame
    gait = gait or ("Run" if cadence.running.mean() > 0.5 else "Walk")
    lengths = range(
        max(int(natural / MAX_SPEED_UP), MIN_STRIDE_FRAMES * strides),
        ceil(MAX_SLOW_DOWN * natural) + 1,
    )
    for frames in sorted(lengths, key=lambda each: abs(each - natural)):
        found = []
        for cycle in cycles:
            if not (settings := _settings_for_length(generator, cycle, frames)):
                break
            found.append(settings)
        else:
            return [
                _gait_loop(generator, gait, *each, frames)
                for each in zip(cycles, found, strict=True)
            ]
    raise FootfallError(
        f"cannot fit a stride at {cycles[0].speed:g} m/s into whole frames. "
        "Raise the frame rate, or change the speed."
    )


def steady_trajectory(speed: float, direction: float, turning: float) -> Trajectory:
    """A trajectory at one speed and one rate of turning.

    Both angles are + to the right, and `turning` is radians a tick.
    """

    def trajectory(times: Floats) -> tuple[Floats, Floats]:
        yaw = -turning * times
        chord = speed * times * np.sinc(yaw / (2 * np.pi))
        return chord * np.exp(1j * (yaw / 2 - direction)), yaw

    return trajectory


def left_landing(plan: Plan, after: float) -> float:
    """The time of the left foot's first landing from `after` on, or infinity."""
    steps = plan.steps
    return float(np.append(steps.land[(steps.side == 0) & (steps.land >= after)], np.inf)[0])


def _cycle_trajectory(generator: ClipGenerator, cycle: Cycle, frames: int) -> Trajectory:
    return steady_trajectory(
        generator.gait_speed(cycle.speed), cycle.direction, cycle.turn / (frames * generator.frame)
    )


def _settings_for_length(generator: ClipGenerator, cycle: Cycle, frames: int) -> Settings | None:
    """Settings with which the cycle takes just these frames, or None if the legs cannot."""
    length, trajectory = frames * generator.frame, _cycle_trajectory(generator, cycle, frames)
    steps_a_second, last_error = 2 * cycle.strides / (length * generator.units.tick), np.inf
    while True:
        settings = generator.settings(length, {CADENCE_FROM_SPEED: 0, CADENCE: steps_a_second})
        times, cadence = generator.cadence(trajectory, length, settings)
        taken = float(np.ptp(np.interp((0, length), times, cadence.phase)))
        if (error := abs(taken - cycle.strides)) < MAX_PHASE_ERROR:
            return settings
        if error > MAX_ERROR_LEFT * last_error:
            return None
        steps_a_second, last_error = steps_a_second * cycle.strides / taken, error


def _gait_loop(
    generator: ClipGenerator, gait: str, cycle: Cycle, settings: Settings, frames: int
) -> Loop:
    trajectory = _cycle_trajectory(generator, cycle, frames)
    plan = generator.plan(trajectory, SETTLED + LONGEST_STRIDE + 2 * settings.loop, settings)
    first = left_landing(plan, SETTLED)
    since = (plan.steps.land - first) / settings.loop
    slack = LANDING_SLACK / cycle.strides
    if np.sum((since > -slack) & (since < 2 - slack)) != 4 * cycle.strides:
        raise FootfallError(
            f"takes no steady steps at {cycle.speed:g} m/s, so they cannot loop. Raise the speed."
        )
    parts = [gait, direction_name(cycle.direction)] if cycle.speed else ["Step"]
    name = "_".join(parts + [turn_name(cycle.turn)] * bool(cycle.turn))
    clip = _closed_clip(generator, name, "loop", trajectory, plan, settings, first, frames)
    return Loop(clip, settings, plan, first, generator.gait_speed(cycle.speed))


def _closed_clip(
    generator: ClipGenerator,
    name: str,
    kind: str,
    trajectory: Trajectory,
    plan: Plan,
    settings: Settings,
    first: float,
    frames: int,
) -> GeneratedClip:
    """A clip that ends as it begins, made of two laps of the plan.

    The laps differ only by the planning grid, so fading one into the other leaves no seam.
    """
    times = first + np.arange(2 * frames + 1) * generator.frame
    twice = generator.make_clip(name, kind, trajectory, plan, settings, times)
    rows = np.arange(frames + 1)
    laps = (channel_rows(twice.channels, each) for each in (rows + frames, rows))
    return replace(
        twice,
        channels=mix_channels(next(laps), next(laps), smoothstep(rows / frames)),
        root_path=twice.root_path[: frames + 1],
        contacts=within(twice.contacts, frames),
    )
