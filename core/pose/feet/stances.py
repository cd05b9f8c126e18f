"""Turns a stretch of the footstep plan into stances: how each foot lands, rolls and leaves."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...body.measure import Body
from ...body.sole import Soles, look_up
from ...gait import stride
from ...gait.calibration import Gait, rise_time
from ...ground.floor import Ground
from ...ground.platforms import PlatformSpace
from ...ground.slopes import lie_on, rise_along
from ...maths import quaternions as quat
from ...maths.arrays import Floats, Ints
from ...maths.signals import clamp, lerp, smoothstep
from ...plan.footsteps import Plan
from ...settings import Settings
from ...settings.steps import HEEL_STRIKE, TOE_OFF

TOE_FIRST = np.radians(-32)  # the steepest landing of a foot that reaches backwards
HEEL_LAST = np.radians(14)  # and the steepest that it then leaves at
MIN_ROLL = np.radians(-13)  # even a step on the spot peels off and lands on the ball
HEEL_SINKS = 0.5  # the share of the stance in which a foot that lands on its ball comes flat
STAIR = 0.12  # a step this much above or below the slope of the ground is a stair
UP_A_STAIR, DOWN_A_STAIR = np.radians([-5, -22])  # landing pitches
OFF_A_STAIR = np.radians(-42)  # the heel rises at least this far to leave for one
LONGEST_ROLL = 2.6  # ticks; a longer stance is flat in the middle
STIFF_HEEL = 0.04, 0.07  # a sole's pull, over which a runner comes to land on the ball
ON_A_PLATFORM = 0.03  # a sole this near a surface stands on it
SOLE_INSET = 0.8  # the share of the sole, about the ankle, under which a platform is looked for
HOVER = 0.004  # how far a foot may be off a tread while it rolls on a ball that overhangs it


class Support(NamedTuple):
    """The moving platform that one footstep stands on."""

    platform: int  # its number, or `STILL`
    seen: float  # the time at which its surface was read
    span: tuple[float, float]  # from when to when the foot follows it


@dataclass(frozen=True)
class Stances:
    """The left foot's contacts in order, then the right's. World space."""

    rows: Ints  # (steps,) in the plan
    side: Ints
    following: Ints  # the same foot's next contact; the last is its own
    land: Floats
    lift: Floats
    position: Floats  # (steps, 3) the sole under the ankle
    yaw: Floats
    slope: Floats  # (steps,) the ground's rise along X, plus i times that along Y
    rotation: Floats  # (steps, 4) of the flat foot
    relief: Floats  # (steps, outline) the ground's height over that plane, under the sole
    land_pitch: Floats
    lift_pitch: Floats
    heel_time: Floats  # ticks
    rise_time: Floats  # ticks
    rise_power: Floats
    space: PlatformSpace | None  # if any ground moves
    supports: list[Support]  # of each step, if any ground moves

    @cached_property
    def place(self) -> Floats:
        return self.position[:, 0] + 1j * self.position[:, 1]

    @cached_property
    def swing_time(self) -> Floats:
        return np.maximum(self.land[self.following] - self.lift, 1e-4)

    def roll(self, soles: Soles, step: Ints, times: Floats) -> tuple[Floats, Floats]:
        """The ankle (..., 3) and the foot's pitch at times within these steps."""
        pitch = stride.stance_pitch(
            (times - self.land[step]) / self.heel_time[step],
            np.minimum(1 - (self.lift[step] - times) / self.rise_time[step], 1),
            self.land_pitch[step],
            self.lift_pitch[step],
            self.rise_power[step],
        )
        offset = np.zeros((*pitch.shape, 3))
        offset[..., 0] = look_up(soles.ahead, self.side[step], pitch)
        offset[..., 2] = look_up(soles.height, self.side[step], pitch)
        return self.position[step] + quat.rotate(self.rotation[step], offset), pitch


def find_stances(
    body: Body, gait: Gait, plan: Plan, settings: Settings, start: float, end: float
) -> Stances:
    """How each foot rolls through those of the plan's steps that bear on times `start` to `end`."""
    steps, journey, cadence = plan.steps, plan.journey, plan.cadence
    picked = []
    for own in (np.flatnonzero(steps.side == side) for side in (0, 1)):
        first, last = np.searchsorted(steps.land[own], (start, end))
        picked.append(own[max(first - 1, 0) : last + 1])
    rows = np.concatenate(picked)
    following = np.arange(len(rows)) + 1
    following[[len(picked[0]) - 1, -1]] -= 1
    land, lift, place, slope = (
        each[rows] for each in (steps.land, steps.lift, steps.place, steps.slope)
    )

    # Each end of a stance takes its own pace: the character may have stood for a while between.
    ends = np.array([land, lift])
    mix = gait.curves.mix(journey.at(cadence.stride, ends), journey.at(cadence.running, ends))
    duty = mix @ gait.curves.by_pace.duty
    usual = np.minimum(duty / journey.at(cadence.rate, ends), np.minimum(lift - land, LONGEST_ROLL))
    sweep, bias = mix @ (gait.curves.by_pace.stride * gait.curves.by_pace.duty) / 2, mix @ gait.bias
    x, y = journey.at(journey.path[:2], ends)
    ahead = ((place - x - 1j * y) * np.exp(-1j * journey.at(journey.heading, ends))).real
    size = body.soles.leverage
    # A foot rolls by as much as it reaches, so short, sideways and backward steps need no cases.
    land_pitch = _roll_by(
        ahead[0] / (sweep + bias)[0], mix[0] @ gait.land_pitch, TOE_FIRST / size, size
    )
    lift_pitch = _roll_by(ahead[1] / (bias - sweep)[1], mix[1] @ gait.lift_pitch, HEEL_LAST, size)

    # Skin that goes wholly with the shin would skid as a runner's weight left it for the toes.
    on_toes = smoothstep(body.soles.heel_pull, *STIFF_HEEL) * journey.at(cadence.running, land)
    land_pitch = lerp(land_pitch, np.minimum(land_pitch, MIN_ROLL / size), on_toes)

    # What the other foot has last landed on, when this one lands and when it leaves.
    other = np.array(
        [np.maximum(rows - 1, 0), np.maximum(np.searchsorted(steps.land, lift) - 1, rows)]
    )
    slopes = (slope + steps.slope[other]) / 2
    above = (
        steps.height[rows] - steps.height[other] - rise_along(slopes, place - steps.place[other])
    )
    stair = smoothstep(np.abs(above), 0.02, STAIR)
    on_stair = np.where(above[0] > 0, UP_A_STAIR, DOWN_A_STAIR)
    land_pitch = lerp(land_pitch * settings.at(HEEL_STRIKE, land), on_stair, stair[0])
    land_pitch = np.maximum(land_pitch, -HOVER / np.maximum(steps.overhang[rows], 1e-6))
    lift_pitch = lift_pitch * settings.at(TOE_OFF, lift)
    lift_pitch = lerp(lift_pitch, np.minimum(lift_pitch, OFF_A_STAIR / size), stair[1])

    sinks = lerp(mix[0] @ gait.heel_time, HEEL_SINKS, smoothstep(land_pitch, 0, MIN_ROLL / size))
    heel_time, rises_in = usual[0] * sinks, usual[1] * rise_time(duty[1])

    position = np.column_stack([place.real, place.imag, steps.height[rows]])
    rotation = lie_on(slope, steps.yaw[rows])
    return Stances(
        rows,
        steps.side[rows],
        following,
        land,
        lift,
        position,
        steps.yaw[rows],
        slope,
        rotation,
        _relief(body.soles, plan, rows, position, rotation),
        land_pitch,
        lift_pitch,
        heel_time,
        rises_in,
        lerp(mix[1] @ gait.rise_power, 2.2, stair[1]),
        plan.ground.space,
        [find_support(body.soles, plan, row) for row in rows.tolist() if plan.ground.space],
    )


def find_support(soles: Soles, plan: Plan, row: int) -> Support:
    """What one step of the plan stands on. The plan must have moving ground."""
    steps, space = plan.steps, plan.ground.space
    assert space
    along = SOLE_INSET * np.linspace(soles.tip[0], soles.heel[0], 5) * np.exp(1j * steps.yaw[row])
    places = steps.place[row] + along
    heights = steps.height[row] + rise_along(steps.slope[row], along)
    points, seen = np.column_stack([places.real, places.imag, heights]), float(steps.seen[row])
    platform = space.platform_under(points, seen, ON_A_PLATFORM)
    return Support(platform, seen, space.span(platform, seen))


def _roll_by(reached: Floats, forward: Floats, backward: float, size: float) -> Floats:
    """The pitch at one end of a stance, from how far the foot is on its usual side of the hips."""
    onward, back = clamp(reached, 0, 1), clamp(-reached, 0, 1)
    return forward * onward + backward * back + MIN_ROLL / size * (1 - onward - back) ** 2


def _relief(soles: Soles, plan: Plan, rows: Ints, position: Floats, rotation: Floats) -> Floats:
    relief = np.zeros((len(rows), soles.levers.shape[2]))
    if (uneven := plan.steps.bumps[rows] > 0).any():
        rows = rows[uneven]
        depth = plan.steps.bumps[rows, None]
        offsets = quat.rotate(rotation[uneven, None], soles.footprint[plan.steps.side[rows]])
        x, y, z = np.moveaxis(position[uneven, None] + offsets, -1, 0)
        grounds = map(plan.ground.at, plan.steps.seen[rows].tolist())
        found = np.array(list(map(Ground.heights, grounds, x + 1j * y, z, depth))) - z
        # Where the sole overhangs an edge it stays on its plane, and does not tip over.
        relief[uneven] = np.where(np.abs(found) < depth, found, 0)
    return relief
