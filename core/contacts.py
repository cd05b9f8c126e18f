"""Turns a stretch of the footstep plan into stances on the ground and the swings between them."""

from dataclasses import dataclass

import numpy as np

from . import human, stride
from . import quaternions as quat
from .arrays import Floats, Ints
from .body import Body
from .footsteps import Plan
from .gait import Gait, rise_time
from .ground import Ground, lay_soles
from .settings import HEEL_STRIKE, Settings
from .signals import clamp
from .sole import Soles, look_up

TOE_FIRST = np.radians(-28)  # the steepest landing of a foot that reaches backwards
HEEL_LAST = np.radians(14)  # and the steepest that it then leaves at
LEAST_ROLL = np.radians(-9)  # even a step on the spot peels off and lands on the ball


@dataclass(frozen=True)
class Stances:
    """The left foot's contacts in order, then the right's. World space."""

    side: Ints  # (steps,)
    following: Ints  # (steps,) the same foot's next contact; the last is its own
    land: Floats
    lift: Floats
    position: Floats  # (steps, 3) the sole under the ankle
    yaw: Floats
    slope: Floats  # (steps, 2) the ground's rise along X and Y
    rotation: Floats  # (steps, 4) of the flat foot
    land_pitch: Floats
    lift_pitch: Floats
    heel_time: Floats  # ticks
    rise_time: Floats  # ticks
    rise_power: Floats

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


def lie_on(slope: Floats, yaw: Floats) -> Floats:
    """The rotation of a flat foot on sloping ground."""
    tilt = np.zeros((*yaw.shape, 4))
    tilt[..., 0] = 1 + np.sqrt(1 + quat.dot(slope, slope))
    tilt[..., 1], tilt[..., 2] = slope[..., 1], -slope[..., 0]
    return quat.multiply(quat.unit(tilt), quat.about(quat.Z, yaw))


def stand_feet(
    body: Body, gait: Gait, plan: Plan, ground: Ground, settings: Settings, start: float, end: float
) -> Stances:
    steps, journey, clock = plan.steps, plan.journey, plan.clock
    picked = []
    for own in (np.flatnonzero(steps.side == side) for side in (0, 1)):
        first, last = np.searchsorted(steps.land[own], (start, end))
        picked.append(own[max(first - 1, 0) : last + 1])
    rows = np.concatenate(picked)
    following = np.arange(len(rows)) + 1
    following[[len(picked[0]) - 1, -1]] -= 1
    side, land, lift, centre = (
        each[rows] for each in (steps.side, steps.land, steps.lift, steps.centre)
    )
    place, yaw = steps.position[rows], steps.yaw[rows]

    extent = np.array([body.soles.heel, body.soles.tip, body.soles.half_width])[:, side]
    near, reach = journey.at(ground.floor, centre), journey.at(ground.max_step, centre)
    height, slope = lay_soles(ground, place, yaw, extent, near, reach)

    # Each end of a stance takes its own pace: the character may have stood for a while between.
    ends = np.array([land, lift])
    mix = human.mix(journey.at(clock.stride, ends), journey.at(clock.running, ends))
    duty = mix @ human.table("duty")
    usual = np.minimum(duty / journey.at(clock.cadence, ends), lift - land)
    sweep, bias = mix @ (human.table("stride") * human.table("duty")) / 2, mix @ gait.bias
    x, y = place.T[:, None] - journey.at(journey.path[:2], ends)
    heading = journey.at(journey.heading, ends)
    ahead = x * np.cos(heading) + y * np.sin(heading)
    # A foot rolls by as much as it reaches, so short, sideways and backward steps need no cases.
    reached = ahead[0] / (sweep + bias)[0], ahead[1] / (bias - sweep)[1]
    land_pitch = _roll_by(reached[0], mix[0] @ gait.land_pitch, TOE_FIRST)
    lift_pitch = _roll_by(reached[1], mix[1] @ gait.lift_pitch, HEEL_LAST)
    return Stances(
        side,
        following,
        land,
        lift,
        np.column_stack([place, height]),
        yaw,
        slope,
        lie_on(slope, yaw),
        land_pitch * settings.at(HEEL_STRIKE, land),
        lift_pitch,
        usual[0] * (mix[0] @ gait.heel_time),
        usual[1] * rise_time(duty[1]),
        mix[1] @ gait.rise_power,
    )


def _roll_by(reached: Floats, forward: Floats, backward: float) -> Floats:
    """The pitch at one end of a stance, from how far the foot is on its usual side of the hips."""
    onward, back = clamp(reached, 0, 1), clamp(-reached, 0, 1)
    return forward * onward + backward * back + LEAST_ROLL * (1 - onward - back) ** 2
