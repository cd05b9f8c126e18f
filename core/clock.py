"""Cadence and stride along the journey, from its speed."""

from dataclasses import dataclass

import numpy as np

from . import human
from .arrays import Floats
from .journey import Journey
from .settings import STEP_LENGTH, Settings
from .signals import GRID, clamp, envelope, latch, lerp, rate, smooth, smoothstep

RUN_ABOVE, WALK_BELOW = 0.73, 0.68  # speeds either side of Froude 0.5, so the gait cannot flicker
CHANGE_OVER = 1.0  # ticks either way
KEEP_CADENCE = 1.2  # ticks: a start or a stop shortens the steps, and hardly slows them
SLOWEST, QUICKEST = 0.17, 0.9  # strides a tick
QUICKEST_WALK = 0.42
SIDESTEP = 0.66  # the longest sideways stride
PASSES_BETWEEN = 0.35, 0.8  # forward over sideways
PASSES_AT = 0.12, 0.3  # forward speed
BACKWARD_STRIDE = 0.8  # of the forward stride
SHORTER_ON_SLOPES = 1.7  # stairs, at a grade of 0.6, take a stride of 0.7 of the level one
STEEPEST_GRADE = 0.7
GRADE_EASE = 2.0  # ticks either way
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
    grade: Floats  # of the floor along the travel, + uphill
    sidestep: Floats  # the part of the stride that one foot takes and the other closes


def run_clock(journey: Journey, floor: Floats, half_width: float, settings: Settings) -> Clock:
    speed = np.maximum(journey.speed, 1e-9)
    running = smooth(latch(speed, WALK_BELOW, RUN_ABOVE) * 1.0, CHANGE_OVER)

    # On a curve the outer leg has further to go, and it sets the pace.
    brisk = envelope(speed + half_width * np.abs(journey.turning), KEEP_CADENCE)
    natural = lerp(human.walking_stride(brisk), human.running_stride(brisk), running)
    natural *= lerp(1, BACKWARD_STRIDE, smoothstep(-journey.velocity[0] / speed))
    grade = rate(smooth(floor, GRADE_EASE)) / np.maximum(brisk, 0.05)
    natural /= np.hypot(1, SHORTER_ON_SLOPES * np.minimum(np.abs(grade), STEEPEST_GRADE))
    cadence = brisk / natural / settings.at(STEP_LENGTH, journey.times)
    forward, sideways = np.abs(journey.velocity)
    # With enough forward in a diagonal, one foot passes the other and neither has to close up.
    passes = smoothstep(forward / (sideways + 1e-9), *PASSES_BETWEEN) * smoothstep(
        forward, *PASSES_AT
    )
    closing = sideways * (1 - passes)
    demands = closing / SIDESTEP, journey.turning / TURN_A_STRIDE
    demand = np.minimum(envelope(np.hypot(*demands), KEEP_CADENCE), QUICKEST_WALK)
    cadence = clamp(np.maximum(cadence, demand), SLOWEST, QUICKEST)

    phase = np.cumsum(cadence) * GRID
    stride = speed / cadence
    duty = np.minimum(
        human.mix(stride, running) @ human.table("duty"), LONGEST_CONTACT / stride + 1 - running
    )
    return Clock(
        phase - phase[journey.start],
        cadence,
        stride,
        running,
        duty,
        grade,
        closing / cadence,
    )
