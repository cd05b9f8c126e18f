"""Cadence and stride along the journey, from its speed."""

from dataclasses import dataclass

import numpy as np

from ..gait.curves import GaitCurves
from ..journey.trace import SURGE, Journey
from ..maths.arrays import Floats
from ..maths.signals import (
    GRID,
    clamp,
    delay,
    derivative,
    envelope,
    hysteresis,
    lerp,
    smooth,
    smoothstep,
)
from ..settings import Settings
from ..settings.control import SEED
from ..settings.movement import (
    CADENCE,
    CADENCE_FROM_SPEED,
    DUTY_FACTOR,
    PHASE_OFFSET,
    RUN_DUTY_FACTOR,
    RUN_STEP_LENGTH,
    RUN_THRESHOLD,
)
from ..settings.steps import LEG_STEP_LENGTH, SLOPE_SHORTENING, STEP_LENGTH

RUN_ABOVE, WALK_BELOW = 0.73, 0.68  # speeds either side of Froude 0.5, so the gait cannot flicker
CHANGE_OVER = 1.0  # ticks either way over which a walk becomes a run
# A body that changes its velocity works as hard as one that has gone on doing so for `HURRY`
# ticks, but no harder than at its top speed.
HURRY = 2.0
PIVOT_HOLDS = 0.25  # the share of the cadence that is lost in a pivot
PIVOTS_AT = 0.2, 0.6  # how much slower than before and after it, over which a turn becomes one
LONGER_PUSH = 0.6  # the share by which a runner's foot stays down longer, for each unit of tilt
DUTY_BY_SHORT_STRIDE = (0.5, 1.9), (0.22, 0)  # what a short stride adds to a runner's duty
SWEEP = 1.05  # legs of travel over a runner's foot that the leg can reach, at a steady speed
KEEP_CADENCE = 1.2  # ticks: a start or a stop shortens the steps, and hardly slows them
SLOWEST, QUICKEST = 0.17, 0.9  # strides a tick
SLOWEST_BY_HAND = 0.12  # strides a tick, for a Cadence that is set by hand
QUICKEST_WALK = 0.42  # the most strides a tick that sidestepping and turning may call for
PAUSE = 2.3  # steps: a longer gap between landings is a rest, in which the body settles
MIN_STEP_LENGTH = 0.4  # the least share of the natural stride that the settings may ask for
ALLOWED_STRIDE = 1.9  # legs: a stride this long may be asked for at any speed
LONGEST_WALKING_STRIDE = 2.5  # legs
SLACK_BY_STRIDE = (1.7, 2.5), (1, 0.3)  # two strides, and `Cadence.slack` at each
SIDESTEP = 0.66  # the longest sideways stride
# forward over sideways speeds, over which the feet come to pass each other
PASSES_BETWEEN = 0.35, 0.8
PASSES_AT = 0.12, 0.3  # forward speeds over which the feet come to pass each other
BACKWARD_STRIDE = 0.8  # of the forward stride
SHORTER_ON_SLOPES = 1.7  # stairs, at a grade of 0.6, take a stride of 0.7 of the level one
STEEPEST_GRADE = 0.7  # a steeper floor shortens the stride no further
MIN_GRADE_SPEED = 0.05  # the floor's grade is read as if the body went at least this fast
GRADE_EASE = 2.0  # ticks either way
STAYS_SHORT = 1.0  # ticks either side of a slope, so that its first and last steps are short too
TURN_A_STRIDE = np.radians(80)  # the most that the body turns in one stride
LONGEST_ASKED = 1.3, 1.0  # travel over a planted foot that a Duty Factor may ask: walk, run
MIN_WALKING_DUTY = 0.51  # the least that Duty Factor makes it, so that one foot is always down
# shares of the cadence that a keyed Phase Offset may take away and add
MAX_HOLD_BACK, MAX_HURRY = 1 / 4, 1 / 2
GOLDEN = (5**0.5 - 1) / 2  # strides from one seed to the next, which spreads any few evenly


@dataclass(frozen=True)
class Cadence:
    """The stride's timing and length on the journey's grid. Its phase goes on through a stop."""

    phase: Floats  # strides since the start
    offset: Floats  # strides that the settings have added to the phase
    rate: Floats  # strides a tick
    stride: Floats  # legs of travel in two steps
    effort: Floats  # the stride of a steady walk or run on the level that is as much work
    running: Floats  # 0 to 1
    bounce: Floats  # the share of the gait's bob that is left where a runner has less air
    duty: Floats  # the share of the stride that a foot is down
    grade: Floats  # of the floor along the travel, + uphill
    sidestep: Floats  # the part of the stride that one foot takes and the other closes

    @property
    def slack(self) -> Floats:
        """How fully steps can be made uneven or be shifted: a long stride leaves little reach."""
        return np.interp(self.stride, *SLACK_BY_STRIDE)


def find_cadence(
    curves: GaitCurves, journey: Journey, floor: Floats, half_width: float, settings: Settings
) -> Cadence:
    """How fast and how long the strides are at each sample of the journey, and whether they run.

    `floor` is the height that is walked on at each sample, and `half_width` is that of the hips.
    """
    speed = np.maximum(journey.speed, 1e-9)
    times = journey.times
    tilt = np.abs(journey.tilt)
    effort = np.minimum(speed + HURRY * tilt, journey.top_speed)
    relative_speed = effort / settings.at(RUN_THRESHOLD, times)
    running = smooth(hysteresis(relative_speed, WALK_BELOW, RUN_ABOVE) * 1.0, CHANGE_OVER)

    # On a curve the outer leg has further to go, and it sets the pace.
    outer_speed = envelope(speed + half_width * np.abs(journey.turning), KEEP_CADENCE)
    effort = lerp(speed, smooth(effort, KEEP_CADENCE), running)
    outer_speed = np.maximum(outer_speed, effort)
    natural = lerp(
        curves.walking_stride.at(outer_speed), curves.running_stride.at(outer_speed), running
    )
    natural *= lerp(1, BACKWARD_STRIDE, smoothstep(-journey.velocity[0] / speed))
    grade = derivative(smooth(floor, GRADE_EASE)) / np.maximum(outer_speed, MIN_GRADE_SPEED)
    shorter = SHORTER_ON_SLOPES * settings.at(SLOPE_SHORTENING, times)
    shorter = np.hypot(
        1, shorter * np.minimum(envelope(np.abs(grade), STAYS_SHORT), STEEPEST_GRADE)
    )
    natural /= shorter
    rate = _rate(curves, outer_speed, natural, running, settings, times)
    forward, sideways = np.abs(journey.velocity)
    # With enough forward in a diagonal, one foot passes the other and neither has to close up.
    passes = smoothstep(forward / (sideways + 1e-9), *PASSES_BETWEEN) * smoothstep(
        forward, *PASSES_AT
    )
    closing = sideways * (1 - passes)
    demands = closing / SIDESTEP, journey.turning / TURN_A_STRIDE
    demand = np.minimum(envelope(np.hypot(*demands), KEEP_CADENCE), QUICKEST_WALK)
    rate = np.minimum(np.maximum(rate, demand), QUICKEST)
    # A runner who turns back stays on the feet that stopped the run, and drives off from them.
    slowed = np.minimum(delay(speed, SURGE), delay(speed, -SURGE)) - speed
    rate *= 1 - PIVOT_HOLDS * smoothstep(slowed, *PIVOTS_AT) * running

    # An offset that is keyed hurries the cadence or holds it back, and can never reverse it.
    offset = settings.at(PHASE_OFFSET, times) / 2 + np.zeros(len(times))
    rate += clamp(derivative(offset), -rate * MAX_HOLD_BACK, rate * MAX_HURRY)
    start = max(times[journey.start], settings.start)
    seeded = settings.at(SEED, np.array(start)) * GOLDEN % 1
    phase = np.cumsum(rate) * GRID
    stride = speed / rate
    usual = _usual_duty(curves, stride, running)
    pushing = usual * (1 + LONGER_PUSH * tilt) + np.interp(stride, *DUTY_BY_SHORT_STRIDE)
    along = np.abs(derivative(smooth(speed, KEEP_CADENCE)))
    pushing = np.minimum(pushing, (SWEEP - 0.8 * np.minimum(along, tilt)) / stride)
    duty = lerp(usual, pushing, running)
    return Cadence(
        phase - np.interp(start, times, phase - offset) + seeded,
        offset + seeded,
        rate,
        stride,
        effort / rate * shorter**2,
        running,
        np.minimum(usual / duty, 1) ** 2,
        _duty(duty, stride, running, settings, times),
        grade,
        closing / rate,
    )


def _rate(
    curves: GaitCurves,
    speed: Floats,
    natural: Floats,
    running: Floats,
    settings: Settings,
    times: Floats,
) -> Floats:
    """Strides a tick as the settings ask, but never so few that the legs could not span them."""
    length = settings.at(STEP_LENGTH, times) * settings.both(LEG_STEP_LENGTH, times).mean(0)
    length = length * lerp(1, settings.at(RUN_STEP_LENGTH, times), running)
    suited = np.maximum(
        speed / natural / clamp(length, MIN_STEP_LENGTH, STEP_LENGTH.maximum), SLOWEST
    )
    by_hand = np.maximum(settings.at(CADENCE, times) * settings.tick / 2, SLOWEST_BY_HAND)
    longest = np.maximum(natural * STEP_LENGTH.maximum, ALLOWED_STRIDE)
    longest = lerp(
        np.minimum(longest, LONGEST_WALKING_STRIDE),
        np.minimum(longest, np.maximum(natural, curves.fastest.stride)),
        running,
    )
    asked = lerp(by_hand, suited, settings.at(CADENCE_FROM_SPEED, times))
    return np.maximum(asked, speed / longest)


def _usual_duty(curves: GaitCurves, stride: Floats, running: Floats) -> Floats:
    """The share of a steady stride that a foot is down."""
    longest_contact = curves.fastest.stride * curves.fastest.duty  # of travel over a planted foot
    return np.minimum(
        curves.mix(stride, running) @ curves.by_pace.duty, longest_contact / stride + 1 - running
    )


def _duty(
    duty: Floats, stride: Floats, running: Floats, settings: Settings, times: Floats
) -> Floats:
    """The natural `duty`, scaled by the settings."""
    if not settings.uses(DUTY_FACTOR, RUN_DUTY_FACTOR):
        return duty
    asked = lerp(settings.at(DUTY_FACTOR, times), settings.at(RUN_DUTY_FACTOR, times), running)
    highest = np.maximum(duty, lerp(*LONGEST_ASKED, running) / stride)
    return clamp(duty * asked, np.minimum(duty, MIN_WALKING_DUTY * (1 - running)), highest)
