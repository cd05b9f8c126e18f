"""Bends each leg from its hip to its ankle."""

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import SIDES, Amount, Floats
from ..maths.signals import clamp, lerp
from ..rig.roles import both
from .measure import Body

KNEE_FOLLOWS_FOOT = 0.6  # the share of the foot's turn from the heading that the knee takes
TIGHTEST_KNEE_COSINE = -0.95  # of the greatest bend of the knee, 162 degrees


def hip_joints(body: Body, centre: Floats, pelvis: Floats) -> Floats:
    """(2, T, 3) the hip joints, given the point between them and the pelvis's rotation."""
    return centre + quat.rotate(pelvis, body.hips[:, None])


def leg_span(body: Body, knee: Amount) -> Floats:
    """(2, 1) the distance from hip to ankle with the knee bent this far."""
    return np.sqrt(body.thigh**2 + body.shin**2 + 2 * body.thigh * body.shin * np.cos(knee))


def aim_knees(foot_yaw: Floats, heading: Floats, outward: Amount) -> Floats:
    """(2, T) the yaw of each knee."""
    return lerp(heading, foot_yaw, KNEE_FOLLOWS_FOOT) + SIDES * outward


def solve_legs(body: Body, hips: Floats, ankles: Floats, yaw: Floats) -> Floats:
    """(2, 2, T, 4) the rotations of the thighs, then the shins, from the rest pose."""
    x, y, z = (ankles - hips).transpose(2, 0, 1)
    ahead, left = x * np.cos(yaw) + y * np.sin(yaw), y * np.cos(yaw) - x * np.sin(yaw)
    cosine = (x * x + y * y + z * z - body.thigh**2 - body.shin**2) / (2 * body.thigh * body.shin)
    knee = np.arccos(clamp(cosine, TIGHTEST_KNEE_COSINE, 1))
    thigh = np.arctan2(ahead, np.hypot(left, z))
    thigh += np.arctan2(body.shin * np.sin(knee), body.thigh + body.shin * np.cos(knee))
    posed = quat.from_angles(yaw, np.arctan2(left, -z), np.array([-thigh, knee - thigh]))
    hang = np.array([body.hang[both("upper_leg")], body.hang[both("lower_leg")]])
    return quat.multiply(posed, hang[:, :, None])
