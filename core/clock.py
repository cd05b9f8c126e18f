"""Cadence and stride along the journey, from its speed."""

from dataclasses import dataclass

import numpy as np

from . import human
from .arrays import Floats
from .journey import Journey
from .settings import STEP_LENGTH, Settings
from .signals import GRID, clamp, envelope, lerp, smooth, smoothstep

RUN_ABOVE, WALK_BELOW = 0.73, 0.68  # speeds either side of Froude 0.5, so the gait cannot flicker
CHANGE_OVER = 1.0  # ticks either way
KEEP_CADENCE = 1.2  # ticks: a start or a stop shortens the steps, and hardly slows them
SLOWEST, QUICKEST = 0.17, 0.9  # strides a tick
QUICKEST_WALK = 0.42
SIDESTEP = 0.66  # the longest sideways stride
BACKWARD_STRIDE = 0.8  # of the forward stride
TURN_A_STRIDE = np.radians(80)
LONGEST_CONTACT = human.SPRINT.stride * human.SPRINT.duty  # of travel over one planted foot


@dataclass(frozen=True)
class Clock:
    """On the journey's grid. It keeps ticking while the character stands."""

    phase: Floats  # strides since the start
    cadence: Floats  # strides a tick
    stride: Floats
    running: Floats  # 0 to 1
    duty: Floats


def run_clock(journey: Journey, half_width: float, settings: Settings) -> Clock:
    speed = np.maximum(journey.speed, 1e-9)
    decided = (speed > RUN_ABOVE) | (speed < WALK_BELOW)
    last_decided = np.maximum.accumulate(np.where(decided, np.arange(len(speed)), 0))
    running = smooth((speed[last_decided] > RUN_ABOVE) * 1.0, CHANGE_OVER)

    # On a curve the outer leg has further to go, and it sets the pace.
    brisk = envelope(speed + half_width * np.abs(journey.turning), KEEP_CADENCE)
    natural = lerp(human.walking_stride(brisk), human.running_stride(brisk), running)
    natural *= lerp(1, BACKWARD_STRIDE, smoothstep(-journey.velocity[0] / speed))
    cadence = brisk / natural / settings.at(STEP_LENGTH, journey.times)
    sidestep = SIDESTEP * (1 + running)
    demands = np.array([journey.velocity[1] / sidestep, journey.turning / TURN_A_STRIDE])
    demand = np.minimum(envelope(np.hypot(*demands), KEEP_CADENCE), QUICKEST_WALK)
    cadence = clamp(np.maximum(cadence, demand), SLOWEST, QUICKEST)

    phase = np.cumsum(cadence) * GRID
    stride = speed / cadence
    duty = np.minimum(
        human.mix(stride, running) @ human.table("duty"), LONGEST_CONTACT / stride + 1 - running
    )
    return Clock(phase - np.interp(0, journey.times, phase), cadence, stride, running, duty)
