"""What the body is doing at a moment, in the terms that animators use."""

from dataclasses import dataclass

import numpy as np

from ..body.measure import Body
from ..maths import quaternions as quat
from ..maths.arrays import UP, Bools, Floats
from ..maths.signals import clamp, lerp
from ..plan.cadence import PAUSE
from ..plan.footsteps import Plan
from ..pose.solve import Pose
from ..rig.roles import PELVIS, both
from ..settings import Setting, Settings
from ..settings.movement import (
    CADENCE,
    CADENCE_FROM_SPEED,
    DUTY_FACTOR,
    RUN_DUTY_FACTOR,
    RUN_STEP_LENGTH,
    RUN_THRESHOLD,
)
from ..settings.steps import (
    FORWARD_BIAS,
    LEG_STANCE_TIME,
    LEG_STEP_LENGTH,
    SLOPE_SHORTENING,
    STEP_LENGTH,
    STEP_WIDTH,
    TOE_OFF,
)

OVERREACH = 0.05  # legs: the least lowering of the hips, for the legs to reach, that shows
# Roughly how much further a leg must reach, in a walk, for each unit above or below a default.
EXTRA_REACH = {
    FORWARD_BIAS: (1, 1),
    STEP_LENGTH: (0.45, 0),
    RUN_STEP_LENGTH: (0.2, 0),
    DUTY_FACTOR: (0.45, 0),
    RUN_DUTY_FACTOR: (0.3, 0),
    RUN_THRESHOLD: (0.2, 0),
    SLOPE_SHORTENING: (0, 0.1),
    STEP_WIDTH: (0.02, 0),
    TOE_OFF: (0, 0.15),
    **dict.fromkeys(LEG_STEP_LENGTH, (0.35, 0.2)),
    **dict.fromkeys(LEG_STANCE_TIME, (0.3, 0.3)),
}
FIXED_CADENCE_REACH = 0.15  # legs of further reach that are blamed on a Cadence set by hand


@dataclass(frozen=True)
class Timing:
    """The state of the stride at one moment, in metres and seconds."""

    phase: float  # 0 as the left foot lands, and a half as the right does
    contacts: tuple[bool, bool]  # left, right
    stepping: bool
    running: bool
    speed: float
    cadence: float  # steps a second
    step_length: float


@dataclass(frozen=True)
class Stats(Timing):
    """The timing and the pose at one moment, in metres and radians. Pairs are left, right."""

    hip_angles: tuple[float, float]  # of the thighs, forward of straight down
    knee_angles: tuple[float, float]
    hips_offset: tuple[float, float, float]  # ahead, left and up, from standing on the journey
    hips_rotation: tuple[float, float, float]  # to the left, left side up, and forward
    overreach: float  # how far the hips are lowered for the legs to reach, if far enough to show
    overreach_cause: str  # the path of the setting that is most to blame, if one is


def count_strides(plan: Plan, times: Floats) -> tuple[Floats, Bools]:
    """The count of strides at each time, which holds in a rest, and whether steps are taken."""
    land, beats = plan.beats
    following = clamp(np.searchsorted(land, times, "right"), 1, len(land) - 1)
    step = 0.5 / plan.journey.at(plan.cadence.rate, land[following])
    gap = land[following] - land[following - 1]
    share = 1 - (land[following] - times) / np.where(gap > PAUSE * step, step, gap)
    strides = lerp(beats[following - 1], beats[following], clamp(share, 0, 1))
    return strides, (share >= 0) & (share < 1)


def time_in_cycle(plan: Plan, now: float, phase: float) -> float | None:
    """The time at which the stride under way has this phase, or None while standing."""
    (strides,), (stepping,) = count_strides(plan, np.array([now]))
    wanted = np.floor(strides) + phase
    return float(np.interp(wanted, *plan.beats[::-1])) if stepping else None


def read_timing(plan: Plan, now: float, leg: float, tick: float) -> Timing:
    """The state of the stride at the time `now`. `leg` is in metres and `tick` in seconds."""
    journey, steps = plan.journey, plan.steps
    (strides,), (stepping,) = count_strides(plan, np.array([now]))
    planted = steps.side[(steps.land <= now) & (now <= steps.lift)]
    speed, cadence, running = (
        float(np.interp(now, journey.times, each))
        for each in (journey.speed, plan.cadence.rate, plan.cadence.running)
    )
    return Timing(
        float(strides % 1),
        (0 in planted, 1 in planted),
        bool(stepping),
        running > 0.5,
        speed * leg / tick,
        float(2 * cadence / tick * stepping),
        float(speed / cadence / 2 * leg * stepping),
    )


def read_stats(
    body: Body, plan: Plan, settings: Settings, pose: Pose, times: Floats, leg: float
) -> Stats:
    """The figures of a pose at the first of `times`.

    The other times, about a stride of them, only show whether the legs overreach.
    """
    journey, now = plan.journey, float(times[0])
    heading, floor = (
        np.interp(now, journey.times, each) for each in (journey.heading, plan.ground.floor)
    )
    turns = np.vstack([quat.IDENTITY, pose.rotations[:, 0]])
    turns = quat.multiply(quat.about_axis(quat.Z, -heading), turns)
    thighs, shins = (
        quat.rotate(quat.multiply(turns[limb], quat.inverse(body.hang[limb])), -UP)
        for limb in (both("upper_leg"), both("lower_leg"))
    )
    x, y = pose.centre[0, :2] - journey.at(journey.path[:2], times[0])
    offset = complex(x, y) * np.exp(-1j * heading) * leg
    pitch, roll, yaw = quat.to_euler(turns[PELVIS, None], "YXZ")[0, [1, 0, 2]].tolist()
    dip = float(np.max(pose.dip))
    # With no setting to blame, hips that sink are only going down a stair.
    cause = _most_to_blame(settings, times[:1]) if dip > OVERREACH else None
    overreach = dip * leg if cause or pose.strained.any() else 0.0
    return Stats(
        **vars(read_timing(plan, now, leg, settings.tick)),
        hip_angles=_pair(np.arctan2(thighs[:, 0], -thighs[:, 2])),
        knee_angles=_pair(np.arccos(clamp(quat.dot(thighs, shins), -1, 1))),
        hips_offset=(
            float(offset.real),
            float(offset.imag),
            float(pose.centre[0, 2] - floor - body.joints[PELVIS, 2]) * leg,
        ),
        hips_rotation=(yaw, roll, pitch),
        overreach=overreach,
        overreach_cause=cause.path if cause else "",
    )


def _pair(values: Floats) -> tuple[float, float]:
    return float(values[0]), float(values[1])


def _most_to_blame(settings: Settings, now: Floats) -> Setting | None:
    """The setting that adds most to the legs' reach, if any adds enough to matter."""

    def over_default(setting: Setting) -> float:
        return float(np.max(settings.at(setting, now))) - setting.default

    blame = {
        each: max(up * over_default(each), -down * over_default(each))
        for each, (up, down) in EXTRA_REACH.items()
    }
    if over_default(CADENCE_FROM_SPEED) < -0.5:
        blame |= {STEP_LENGTH: 0, RUN_STEP_LENGTH: 0, CADENCE: FIXED_CADENCE_REACH}
    worst = max(blame, key=blame.__getitem__)
    return worst if blame[worst] > OVERREACH / 2 else None
