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
from .generator import Path, Piece, Studio, mixed, rows_of
from .requests import Cycle, direction_name, turn_name

TURN_A_STRIDE = np.radians(45)  # a cycle that turns further takes more strides
FEWEST_FRAMES = 4  # in a stride
IN_STEP = 2e-4  # strides by which the clock may be out after a loop
SETTLED = 4  # ticks after time 0, by which nothing is left of how the plan began
LONGEST_STRIDE = 10  # ticks


@dataclass(frozen=True)
class Loop:
    """With what a start or a stop needs in order to meet it."""

    piece: Piece
    settings: Settings
    plan: Plan
    first: float  # the time of its first frame
    speed: float


def idle_loop(studio: Studio, seconds: float) -> Loop:
    frames = max(round(seconds * studio.units.frame_rate), 2)
    settings, path = studio.settings(frames * studio.frame), steady(0, 0, 0)
    plan = studio.plan(path, 2 * settings.loop, settings)
    return Loop(
        _closed(studio, "Idle", "idle", path, plan, settings, 0, frames), settings, plan, 0, 0
    )


def gait_loops(studio: Studio, cycles: Sequence[Cycle], gait: str = "") -> list[Loop]:
    """All of one length, as near to the first one's natural length as they can all keep to."""
    cycles = [
        replace(each, strides=max(each.strides, ceil(abs(each.turn) / TURN_A_STRIDE - 1e-6)))
        for each in cycles
    ]
    calm = studio.settings(changed={DRIFT: 0, JITTER: 0})
    strides, speed = cycles[0].strides, studio.pace(cycles[0].speed)
    _, clock = studio.clock(steady(speed, cycles[0].direction, 0), 0, calm)
    natural = strides / clock.cadence[len(clock.cadence) // 2] / studio.frame
    gait = gait or ("Run" if clock.running.mean() > 0.5 else "Walk")
    lengths = range(max(int(natural / 3), FEWEST_FRAMES * strides), ceil(1.5 * natural) + 1)
    for frames in sorted(lengths, key=lambda each: abs(each - natural)):
        found = []
        for cycle in cycles:
            if not (settings := _in_step(studio, cycle, frames)):
                break
            found.append(settings)
        else:
            return [_loop(studio, gait, *each, frames) for each in zip(cycles, found, strict=True)]
    raise FootfallError(
        f"cannot fit a stride at {cycles[0].speed:g} m/s into whole frames. "
        "Raise the frame rate, or change the speed."
    )


def steady(speed: float, direction: float, turning: float) -> Path:
    """Both angles are + to the right, and `turning` is radians a tick."""

    def path(times: Floats) -> tuple[Floats, Floats]:
        yaw = -turning * times
        chord = speed * times * np.sinc(yaw / (2 * np.pi))
        return chord * np.exp(1j * (yaw / 2 - direction)), yaw

    return path


def left_landing(plan: Plan, after: float) -> float:
    steps = plan.steps
    return float(np.append(steps.land[(steps.side == 0) & (steps.land >= after)], np.inf)[0])


def _path(studio: Studio, cycle: Cycle, frames: int) -> Path:
    return steady(studio.pace(cycle.speed), cycle.direction, cycle.turn / (frames * studio.frame))


def _in_step(studio: Studio, cycle: Cycle, frames: int) -> Settings | None:
    """Those with which its strides take just these frames, if the legs allow that cadence."""
    length, path = frames * studio.frame, _path(studio, cycle, frames)
    cadence, before = 2 * cycle.strides / (length * studio.units.tick), np.inf
    while True:
        settings = studio.settings(length, {CADENCE_FROM_SPEED: 0, CADENCE: cadence})
        times, clock = studio.clock(path, length, settings)
        taken = float(np.ptp(np.interp((0, length), times, clock.phase)))
        if (out := abs(taken - cycle.strides)) < IN_STEP:
            return settings
        if out > 0.7 * before:
            return None
        cadence, before = cadence * cycle.strides / taken, out


def _loop(studio: Studio, gait: str, cycle: Cycle, settings: Settings, frames: int) -> Loop:
    path = _path(studio, cycle, frames)
    plan = studio.plan(path, SETTLED + LONGEST_STRIDE + 2 * settings.loop, settings)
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
    piece = _closed(studio, name, "loop", path, plan, settings, first, frames)
    return Loop(piece, settings, plan, first, studio.pace(cycle.speed))


def _closed(
    studio: Studio,
    name: str,
    kind: str,
    path: Path,
    plan: Plan,
    settings: Settings,
    first: float,
    frames: int,
) -> Piece:
    """Two laps differ only by the planning grid, and fading one into the other leaves no seam."""
    times = first + np.arange(2 * frames + 1) * studio.frame
    twice, rows = studio.film(name, kind, path, plan, settings, times), np.arange(frames + 1)
    laps = (rows_of(twice.channels, each) for each in (rows + frames, rows))
    return replace(
        twice,
        channels=mixed(next(laps), next(laps), smoothstep(rows / frames)),
        track=twice.track[: frames + 1],
        contacts=within(twice.contacts, frames),
    )
