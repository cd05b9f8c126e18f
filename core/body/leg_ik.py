"""Bends each leg from its hip to its ankle."""

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import SIDES, Amount, Floats
from ..maths.signals import clamp, lerp
from ..rig.roles import both
from .measure import Body

KNEE_FOLLOWS_FOOT = 0.6  # the rest of the way it points where the body faces


def hip_joints(body: Body, centre: Floats, pelvis: Floats) -> Floats:
    """(2, T, 3)"""
    return centre + quat.rotate(pelvis, body.hips[:, None])


def leg_span(body: Body, knee: Amount) -> Floats:
    """(2, 1) from hip to ankle with the knee bent this far."""
    return np.sqrt(body.thigh**2 + body.shin**2 + 2 * body.thigh * body.shin * np.cos(knee))


def aim_knees(foot_yaw: Floats, heading: Floats, outward: Amount) -> Floats:
    """(2, T) the yaw of each knee."""
    return lerp(heading, foot_yaw, KNEE_FOLLOWS_FOOT) + SIDES * outward


def solve_legs(body: Body, hips: Floats, ankles: Floats, yaw: Floats) -> Floats:
    """(2, 2, T, 4) the rotations of the thighs, then the shins, from the rest pose."""
    x, y, z = np.moveaxis(ankles - hips, -1, 0)
    ahead, left = x * np.cos(yaw) + y * np.sin(yaw), y * np.cos(yaw) - x * np.sin(yaw)
    cosine = (x * x + y * y + z * z - body.thigh**2 - body.shin**2) / (2 * body.thigh * body.shin)
    knee = np.arccos(clamp(cosine, -0.95, 1))
    thigh = np.arctan2(ahead, np.hypot(left, z))
    thigh += np.arctan2(body.shin * np.sin(knee), body.thigh + body.shin * np.cos(knee))
    posed = quat.from_angles(yaw, np.arctan2(left, -z), np.array([-thigh, knee - thigh]))
    hang = np.array([body.hang[both("upper_leg")], body.hang[both("lower_leg")]])
    return quat.multiply(posed, hang[:, :, None])
