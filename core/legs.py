"""Bends each leg from its hip to its ankle, and allows for the shin's pull on the sole."""

import numpy as np

from . import quaternions as quat
from .arrays import Amount, Floats
from .body import Body
from .feet import Feet
from .roles import both
from .signals import clamp, lerp, smoothstep

KNEE_FOLLOWS_FOOT = 0.6  # the rest of the way it points where the body faces


def hip_joints(body: Body, centre: Floats, pelvis: Floats) -> Floats:
    """(2, T, 3)"""
    return centre + quat.rotate(pelvis, body.hips[:, None])


def reach(body: Body, knee: Amount) -> Floats:
    """(2, 1) from hip to ankle with the knee bent this far."""
    return np.sqrt(body.thigh**2 + body.shin**2 + 2 * body.thigh * body.shin * np.cos(knee))


def solve_legs(body: Body, hips: Floats, ankles: Floats, feet: Feet, heading: Floats) -> Floats:
    """(2, 2, T, 4) the rotations of the thighs, then the shins, from the rest pose."""
    yaw = lerp(heading, feet.yaw, np.array(KNEE_FOLLOWS_FOOT))
    x, y, z = np.moveaxis(ankles - hips, -1, 0)
    ahead, left = x * np.cos(yaw) + y * np.sin(yaw), y * np.cos(yaw) - x * np.sin(yaw)
    cosine = (x * x + y * y + z * z - body.thigh**2 - body.shin**2) / (2 * body.thigh * body.shin)
    knee = np.arccos(clamp(cosine, -0.95, 1))
    thigh = np.arctan2(ahead, np.hypot(left, z))
    thigh += np.arctan2(body.shin * np.sin(knee), body.thigh + body.shin * np.cos(knee))
    posed = quat.from_angles(yaw, np.arctan2(left, -z), np.array([-thigh, knee - thigh]))
    hang = np.array([body.hang[both("upper_leg")], body.hang[both("lower_leg")]])
    return quat.multiply(posed, hang[:, :, None])


def undo_shin_pull(body: Body, feet: Feet, shins: Floats) -> Floats:
    """(2, 3, G) the shift of each ankle that keeps its sole's skin on the spot.

    The sole's tables take the skin to be rigid with the foot, but many heels are partly weighted
    to the shin, which drags them by a few millimetres as the ankle flexes.
    """
    on_foot, on_toes, on_shin = body.soles.levers[:, :, None]
    foot, toes, shin = (turn[:, :, None] for turn in (feet.foot, feet.toes, shins))
    with_foot = quat.rotate(foot, on_shin)
    pull = quat.rotate(shin, on_shin) - with_foot  # (2, G, outline, 3)
    rigid = (quat.rotate(foot, on_foot) + quat.rotate(toes, on_toes) + with_foot)[..., 2]
    pulled = rigid + pull[..., 2]
    lowest = pulled.argmin(2)[:, 1:, None, None]
    slip = np.take_along_axis(np.diff(pull[..., :2], axis=1), lowest, 2)[:, :, 0]

    planted = feet.swing == 0
    slipped = np.zeros((*planted.shape, 2))
    slipped[:, 1:] = np.cumsum(slip * planted[:, 1:, None], 1)
    # Each stance starts afresh, and the swing after it lets go of what it had gathered.
    samples = np.arange(planted.shape[1])
    landed = np.diff(feet.swing, prepend=0) < 0
    since = np.maximum.accumulate(np.where(landed, samples, 0), 1)
    slipped -= np.take_along_axis(slipped, since[..., None], 1)
    slipped *= 1 - smoothstep(feet.swing)[..., None]
    sunk = (pulled.min(2) - rigid.min(2))[..., None]
    return -np.swapaxes(np.concatenate([slipped, sunk], -1), 1, 2)
