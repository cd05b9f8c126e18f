"""Turns the chest, neck and head to look at a target."""

import numpy as np

from ...body.measure import Body
from ...maths import quaternions as quat
from ...maths.arrays import UP, Floats
from ...maths.signals import GRID, clamp, limit_rate, smooth, smoothstep
from ...plan.footsteps import Plan
from ...rig.roles import CHEST, HEAD
from ...settings import Settings
from ...settings.control import (
    CHEST_SHARE,
    HEAD_SHARE,
    LOOK_SPEED,
    LOOK_WEIGHT,
    NECK_SHARE,
    TILT_LIMIT,
    TURN_LIMIT,
)
from .pelvis import Pelvis
from .spine import between_shoulders

EYES = 0.07  # above the head's joint
GIVES_UP = np.radians([20, 60])  # past the limit, where it starts to look away and has done so
BEHIND = np.radians(175)  # by here it has always done so, and can change shoulders unseen
NEAREST = 0.3
EASE = 0.6  # ticks either way


def look(
    body: Body, plan: Plan, rows: slice, pelvis: Pelvis, trunk: Floats, settings: Settings
) -> Floats:
    """`trunk`, as `turn_trunk` gives it, with the turn added."""
    if not settings.targets.look_at:
        return trunk
    times, facing = plan.journey.times[rows], plan.journey.facing[rows]
    yaw, pitch, seen, nearness, *steady_eyes = _follow(body, plan, rows, settings)
    direction = np.array([np.cos(yaw + facing), np.sin(yaw + facing), -np.tan(pitch)])
    shares = np.array(
        [settings.at(each, times) + 0 * times for each in (CHEST_SHARE, NECK_SHARE, HEAD_SHARE)]
    )
    shares = np.cumsum(shares, 0) / np.maximum(shares.sum(0), 0.1)
    shares = np.vstack([shares[0] / 2, shares]) * settings.at(LOOK_WEIGHT, times)
    # As the head comes to the target, it lets go of the walk's own turning and nodding.
    own = (trunk[3, ::2] - (facing, 0 * facing)) * seen
    maximum = np.array([settings.at(each, times) + 0 * times for each in (TURN_LIMIT, TILT_LIMIT)])
    turned = trunk
    for _ in range(2):  # since turning moves the eyes
        parallax = (steady_eyes - _eyes(body, pelvis, turned)) * nearness
        aim = clamp(_angles(direction * np.cos(pitch) + parallax, facing), -maximum, maximum)
        turned = trunk.copy()
        turned[:, ::2] += shares[:, None] * aim
        turned[2:, ::2] -= shares[-1] * own * np.array([0.5, 1])[:, None, None]
    return turned


def _follow(body: Body, plan: Plan, rows: slice, settings: Settings) -> Floats:
    """(7, G) the target as seen from the journey, within the limits of angle and speed.

    Its yaw and pitch, how fully it is seen, one over its distance, and the point it is seen from.
    """
    assert settings.targets.look_at
    journey, a_tick = plan.journey, np.radians(settings.tick)
    # A head that is left behind catches up within one sweep each way, so no more is read.
    sweep = 2 * max(settings.span(TURN_LIMIT)[1], settings.span(TILT_LIMIT)[1], 0.5)
    earlier = min(int(2 * sweep / (settings.span(LOOK_SPEED)[0] * a_tick) / GRID), rows.start)
    rows = slice(rows.start - earlier, rows.stop)
    times = journey.times[rows]
    height = smooth(plan.ground.floor[rows], EASE) + body.joints[HEAD, 2] + EYES
    eyes = np.array([*journey.path[:2, rows], height])
    offset = settings.targets.look_at(times).T - eyes
    yaw, pitch = _angles(offset, journey.facing[rows])
    turn, tilt = settings.at(TURN_LIMIT, times), settings.at(TILT_LIMIT, times)
    seen = 1 - smoothstep(np.abs(yaw), turn + GIVES_UP[0], np.minimum(turn + GIVES_UP[1], BEHIND))
    wanted = np.array([clamp(yaw, -turn, turn), clamp(pitch, -tilt, tilt), 1 + 0 * yaw]) * seen
    followed = limit_rate(wanted, settings.at(LOOK_SPEED, times) * a_tick + 0 * times)
    nearness = followed[2] / np.maximum(quat.length(offset.T), NEAREST)
    return np.vstack([smooth(np.vstack([followed, nearness]), EASE), eyes])[:, earlier:]


def _angles(offset: Floats, facing: Floats) -> Floats:
    flat = (offset[0] + 1j * offset[1]) * np.exp(-1j * facing)
    return np.array([np.angle(flat), -np.arctan2(offset[2], np.abs(flat))])


def _eyes(body: Body, pelvis: Pelvis, trunk: Floats) -> Floats:
    hips, waist, chest, neck, head = quat.from_angles(*np.stack([pelvis.angles, *trunk], 1))
    above = quat.rotate(neck, body.joints[HEAD] - body.joints[CHEST]) + quat.rotate(head, EYES * UP)
    return pelvis.centre + (between_shoulders(body, hips, waist, chest) + above).T
