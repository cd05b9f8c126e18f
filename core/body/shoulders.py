"""Where a bent spine puts the shoulders."""

import numpy as np

from ..maths import quaternions as quat
from ..maths.arrays import Floats
from ..rig.roles import CHEST, PELVIS, both
from .measure import Body

SPINE_TURNS = 0.7  # of the way from one segment to the next, for the spine between them


def between_shoulders(body: Body, pelvis: Floats, waist: Floats, chest: Floats) -> Floats:
    """(T, 3) the point between the shoulders, from the point between the hips.

    It is estimated from the segments' rotations, and each rig differs from it a little.
    """
    halves = quat.nlerp(np.array([pelvis, waist]), np.array([waist, chest]), SPINE_TURNS)
    return quat.rotate(halves, (body.joints[CHEST] - body.joints[PELVIS]) / 2).sum(0)


def shoulder_joints(body: Body, pelvis: Floats, waist: Floats, chest: Floats) -> Floats:
    """(2, T, 3) the shoulder joints, from the point between the hips."""
    collars = body.joints[both("upper_arm")] - body.joints[CHEST]
    return between_shoulders(body, pelvis, waist, chest) + quat.rotate(chest, collars[:, None])
